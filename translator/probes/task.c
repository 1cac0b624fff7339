/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The beginning and end of processes and threads. */
#include "translator/probes/programs.h"
#include "translator/variables/scope.h"

static void add_process(const struct request *request, const char *choice)
{
	struct site *site = add_site(
		request, "task", SITE_ATOMIC, ".is_thread = %d, .is_end = %d, .processes = %s",
		request_has(request, "thread"), request_has(request, "end"), choice);
	struct debuginfo *info = NULL;

	site->object = request_string(request, "process");
	/* The program's globals and types can then be named without its path. */
	if (site->object)
		error_free(debuginfo_open_program(request->session, site->object, &info));
	site->scope = info ? scope_new(info) : NULL;
}

static struct diagnostic *resolve(const struct request *request)
{
	struct diagnostic *problem = require_config(request, "CONFIG_KPROBES");

	return problem ? problem : for_each_process_choice(request, add_process);
}

const struct probe_kind task_probes = {
	.forms = (const char *const[]){ "process{,(string),(number)}{,.thread}.{begin,end}", NULL },
	.resolve = resolve,
};
