/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The beginning and end of processes and threads. */
#include "translator/probes/programs.h"
#include "translator/variables/scope.h"

static void add_process(const struct request *request, const struct sp_process_choice *choice)
{
	struct site *site = add_site(request, PROVIDER_TASK, SITE_ATOMIC);
	struct debuginfo *info = NULL;

	site->task = (struct sp_task_point){
		.is_thread = request_has(request, "thread"),
		.is_end = request_has(request, "end"),
		.processes = *choice,
	};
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
