// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracepoints of the kernel, and of modules for as long as they are loaded. */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "arming.h"
#include "tracepoint_callback.h"

struct trace_probe {
	struct sp_tracepoint_callback callback;
	struct tracepoint *tracepoint; /* while it is armed */
	const struct module *module;
	int error;
};

static struct trace_probe *probes;
static u32 probe_count;

static bool belongs_to(const struct sp_tracepoint_point *point, const struct module *module)
{
	if (!module || !point->module)
		return !module && !point->module;
	return !strcmp(point->module, module->name);
}

static void attach(struct tracepoint *tracepoint, void *module)
{
	for (struct trace_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (strcmp(probe->callback.point->name, tracepoint->name) != 0 ||
		    !belongs_to(probe->callback.point, module))
			continue;
		probe->error = sp_tracepoint_attach(tracepoint, &probe->callback);
		probe->tracepoint = probe->error ? NULL : tracepoint;
		probe->module = module;
	}
}

static void detach(const struct module *module)
{
	for (struct trace_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (!probe->tracepoint || probe->module != module)
			continue;
		sp_tracepoint_detach(probe->tracepoint, &probe->callback);
		probe->tracepoint = NULL;
	}
}

/* Adding and removing the notifier replays it for every module. Calls come one at a time. */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = ((struct tp_module *)data)->mod;

	if (state == MODULE_STATE_GOING)
		detach(module);
	else if (state == MODULE_STATE_COMING)
		for (unsigned int i = 0; i < module->num_tracepoints; i++)
			attach(tracepoint_ptr_deref(&module->tracepoints_ptrs[i]), module);
	return NOTIFY_DONE;
}

static struct notifier_block module_watcher = { .notifier_call = on_module };

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_tracepoint_point *points = group->points;

	probes = sp_probes_new(group, sizeof(*probes));
	if (!probes)
		return -ENOMEM;
	probe_count = group->count;
	for (u32 i = 0; i < probe_count; i++)
		probes[i].callback.point = &points[i];
	return 0;
}

static const char *reason_for(const struct trace_probe *probe)
{
	if (probe->error == -EOPNOTSUPP)
		return "with CFI, tracepoints need Linux 6.5 and kprobes";
	return probe->error ? "it could not enable the tracepoint" : "it has no such tracepoint";
}

static int arm(const struct sp_probe_group *group)
{
	struct sp_refusals refusals = {};
	int error = 0;

	for_each_kernel_tracepoint(attach, NULL);
	for (struct trace_probe *probe = probes; !error && probe < probes + probe_count; probe++) {
		if (probe->tracepoint || probe->callback.point->module)
			continue;
		if (probe->callback.point->from_wildcard) {
			sp_refusals_add(&refusals, &probe->callback.point->probe,
					reason_for(probe));
		} else {
			sp_report_refusal(&probe->callback.point->probe, reason_for(probe));
			error = -ENOENT;
		}
	}
	sp_refusals_report(&refusals);
	if (!error) {
		error = register_tracepoint_module_notifier(&module_watcher);
		if (error)
			sp_report_error("cannot watch for modules (error %d)", error);
	}
	if (error) {
		detach(NULL);
		tracepoint_synchronize_unregister();
	}
	return error;
}

static void disarm(const struct sp_probe_group *group)
{
	unregister_tracepoint_module_notifier(&module_watcher);
	detach(NULL);
	tracepoint_synchronize_unregister();
}

static void report(const struct sp_probe_group *group)
{
	struct sp_refusals refusals = {};

	for (struct trace_probe *probe = probes; probe < probes + probe_count; probe++)
		if (probe->module && probe->error)
			sp_refusals_add(&refusals, &probe->callback.point->probe,
					reason_for(probe));
	sp_refusals_report(&refusals);
}

static void release(const struct sp_probe_group *group)
{
	kvfree(probes);
}

const struct sp_provider sp_tracepoint_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
