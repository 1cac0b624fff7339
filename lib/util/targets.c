// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/targets.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/text.h"

#define LONGEST_COMM 15
#define SHORT_ID_LENGTH 12
#define ID_LENGTH 64
#define PID_SEPARATORS ", \t\n"

const char *target_flag(enum sp_target_kind kind)
{
	static const char *const flags[] = { "-x", "--comm", "--cgroup", "--container" };

	return flags[kind];
}

int targets_first_pid(const struct targets *targets)
{
	if (targets->kind != SP_TARGET_PID || !targets->values.count)
		return 0;
	return (int)strtol(targets->values.items[0], NULL, 10);
}

static void add_value(struct targets *targets, const char *value)
{
	vector_each(known, &targets->values)
		if (!strcmp(*known, value))
			return;
	vector_push(&targets->values, value);
}

static bool add_pids(struct targets *targets, const char *text)
{
	text += strspn(text, PID_SEPARATORS);
	do {
		char *end;
		long pid = strtol(text, &end, 10);

		if (pid < 1 || pid > INT_MAX || !strchr(PID_SEPARATORS, *end))
			return false;
		add_value(targets, arena_printf("%ld", pid));
		text = end + strspn(end, PID_SEPARATORS);
	} while (*text);
	return true;
}

/* The kernel keeps only the start of a name. */
static bool add_comm(struct targets *targets, const char *text)
{
	add_value(targets, arena_strndup(text, strnlen(text, LONGEST_COMM)));
	return *text && *text != '/' && !starts_with(text, "./") && !starts_with(text, "../");
}

static bool add_cgroup(struct targets *targets, const char *text)
{
	static const char *const mounts[] = { "/sys/fs/cgroup/unified/", "/sys/fs/cgroup/" };
	char *rest = arena_printf("%s/", text);
	const char *path = "";

	for (size_t i = 0; i < COUNT_OF(mounts); i++)
		if (starts_with(rest, mounts[i]))
			rest += strlen(mounts[i]);
	for (const char *name; (name = strsep(&rest, "/"));) {
		if (!strcmp(name, ".") || !strcmp(name, ".."))
			return false;
		if (*name)
			path = arena_printf("%s/%s", path, name);
	}
	add_value(targets, *path ? path : "/");
	return *text;
}

static bool add_container(struct targets *targets, const char *text)
{
	size_t length = strspn(text, "0123456789abcdef");

	add_value(targets, text);
	return !text[length] && length >= SHORT_ID_LENGTH && length <= ID_LENGTH;
}

struct error *targets_add(struct targets *targets, enum sp_target_kind kind, const char *text)
{
	static const struct {
		bool (*add)(struct targets *targets, const char *text);
		const char *advice;
	} kinds[] = {
		{ add_pids, "give a process ID, or several as in 12,34; for a name, use --comm" },
		{ add_comm, "give a name as 'ps -e' shows it, without a folder" },
		{ add_cgroup, "give a path as /proc/PID/cgroup shows it" },
		{ add_container, "give 12 to 64 hexadecimal digits, as 'docker ps' shows them" },
	};

	if (targets->values.count && targets->kind != kind)
		return error_advise(
			error_new("%s and %s cannot both be given", target_flag(targets->kind),
				  target_flag(kind)),
			"choose the targets in one way, and test the other in the script");
	targets->kind = kind;
	if (!kinds[kind].add(targets, text))
		return error_advise(error_new("'%s' is not valid for %s", text, target_flag(kind)),
				    "%s", kinds[kind].advice);
	if (targets->values.count > SP_TARGETS_MAX)
		return error_advise(error_new("%s names more than %d targets", target_flag(kind),
					      SP_TARGETS_MAX),
				    "name their parent, or their cgroup");
	return NULL;
}
