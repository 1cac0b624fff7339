/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files in /proc/systemtap/MODULE that the script reads and writes. */
#include <limits.h>
#include <string.h>

#include "translator/probes/kind.h"
#include "translator/variables/scope.h"

#define LARGEST_VALUE (256 << 20)

static bool is_plain_path(const char *path)
{
	for (const char *part = path;; part++) {
		size_t length = strcspn(part, "/");

		if (length > NAME_MAX || (length <= 2 && strspn(part, ".") == length))
			return false;
		part += length;
		if (!*part)
			return true;
	}
}

static unsigned int mode_of(const struct request *request, bool is_write)
{
	return (is_write ? 0222 : 0444) & ~(unsigned int)request_number(request, "umask", 077);
}

static struct scope *scope_of(bool is_write)
{
	struct scope *scope = scope_new(NULL);

	scope_add(scope, (struct scope_variable){
				 .name = "value",
				 .type_text = "string",
				 .value = node_call((struct span){ 0 }, "__procfs_value", 0),
				 .setter = is_write ? NULL : "__procfs_set",
				 .appender = is_write ? NULL : "__procfs_append",
				 .anyone_may_assign = true,
			 });
	return scope;
}

static struct diagnostic *resolve(const struct request *request)
{
	const char *path = request_string(request, "procfs");
	bool is_write = request_has(request, "write");
	int64_t size = request_number(request, "maxsize",
				      request_define(request, "STP_PROCFS_BUFSIZE", 0));
	struct diagnostic *problem = require_range(request, "umask", 0, 0777);

	keep_first(&problem, require_range(request, "maxsize", 1, LARGEST_VALUE));
	if (problem)
		return problem;
	if (path && !is_plain_path(path))
		return refuse(diagnostic_hint(
			request_problem(request, "procfs", "bad-procfs-path",
					"'%s' cannot name a file in the script's folder", path),
			"give a relative path in which no part is empty, '.' or '..'"));

	struct site *site = add_site(request, PROVIDER_PROCFS, SITE_SLEEPABLE);

	site->procfs = (struct sp_procfs_point){
		.path = path ? path : "command",
		.mode = mode_of(request, is_write),
		.size = size > 0 && size <= LARGEST_VALUE ? size : 0,
		.is_write = is_write,
	};
	site->scope = scope_of(is_write);
	return NULL;
}

const struct probe_kind procfs_probes = {
	.forms =
		(const char *const[]){
			"procfs{,(string)}{,.umask(number)}.{read{,.maxsize(number)},write}",
			NULL },
	.resolve = resolve,
};
