/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The beginning and end of processes and threads. */
#include "translator/probes/programs.h"

static void add_process(const struct request *request, const char *choice)
{
	add_site(request, "task", SITE_ATOMIC, ".is_thread = %d, .is_end = %d, .processes = %s",
		 request_has(request, "thread"), request_has(request, "end"), choice)
		->object = request_string(request, "process");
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
