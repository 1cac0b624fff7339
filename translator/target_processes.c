// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/target_processes.h"

#include <dirent.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"

/* `about` is the process's name, or the path of its cgroup. */
static bool matches(enum sp_target_kind kind, const char *value, const char *about)
{
	if (kind == SP_TARGET_COMM)
		return !strcmp(about, value);
	if (kind == SP_TARGET_CONTAINER)
		return strstr(about, value) && !strstr(about, "-conmon-");
	return !value[1] || starts_with(arena_printf("%s/", about), arena_printf("%s/", value));
}

static bool is_target(const struct targets *targets, int pid)
{
	const bool is_by_name = targets->kind == SP_TARGET_COMM;
	AUTO_BUFFER struct buffer file = { 0 };
	const char *about;

	buffer_putc(&file, '\n');
	error_free(
		file_read(arena_printf("/proc/%d/%s", pid, is_by_name ? "comm" : "cgroup"), &file));
	about = is_by_name ? file.bytes : strstr(file.bytes, "\n0::");
	/* A kernel thread has no program. */
	if (!about || pid == getpid() || access(arena_printf("/proc/%d/exe", pid), F_OK))
		return false;
	about += strlen(is_by_name ? "\n" : "\n0::");
	about = arena_strndup(about, strcspn(about, "\n"));
	vector_each(value, &targets->values)
		if (matches(targets->kind, *value, about))
			return true;
	return false;
}

static void search_processes(const struct targets *targets, pid_list *pids)
{
	DIR *folder = opendir("/proc");

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		int pid = (int)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && is_target(targets, pid))
			vector_push(pids, pid);
	}
	closedir(folder);
}

const pid_list *target_processes(const struct session *session)
{
	const struct options *options = &session->options;
	static pid_list pids;
	static bool is_known;

	if (is_known)
		return &pids;
	is_known = true;
	if (options->targets.kind == SP_TARGET_PID)
		vector_each(value, &options->targets.values)
			vector_push(&pids, (int)strtol(*value, NULL, 10));
	else if (!options->vm && !options->remotes.count && options->last_pass != PASS_COMPILE)
		search_processes(&options->targets, &pids);
	return &pids;
}

int first_target_process(const struct session *session)
{
	const pid_list *pids = target_processes(session);

	return pids->count ? pids->items[0] : 0;
}
