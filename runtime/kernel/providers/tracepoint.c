// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracepoints of the kernel, and of modules for as long as they are loaded. */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "arming.h"
#include <spile/providers/tracepoint.h>

struct trace_probe {
	const struct sp_tracepoint_point *point;
	struct tracepoint *tracepoint; /* while it is armed */
	const struct module *module;
	int error;
};

static struct trace_probe *probes;
static u32 probe_count;

static void fire(const struct trace_probe *probe, const u64 *arguments)
{
	struct sp_event event = {
		.arguments = arguments,
		.argument_count = probe->point->argument_count,
	};

	sp_fire(&probe->point->probe, &event);
}

/*
 * A callback may declare more register parameters than it is passed, but no more stack ones, and
 * so there is one for each count from there on. A narrow argument has junk in its upper bits.
 */
#define PARAMETERS_5 u64 a1, u64 a2, u64 a3, u64 a4, u64 a5
#define PARAMETERS_6 PARAMETERS_5, u64 a6
#define PARAMETERS_7 PARAMETERS_6, u64 a7
#define PARAMETERS_8 PARAMETERS_7, u64 a8
#define PARAMETERS_9 PARAMETERS_8, u64 a9
#define PARAMETERS_10 PARAMETERS_9, u64 a10
#define PARAMETERS_11 PARAMETERS_10, u64 a11
#define PARAMETERS_12 PARAMETERS_11, u64 a12

#define CALLBACK(count, ...)                                                                       \
	static void take_##count(void *probe, PARAMETERS_##count)                                  \
	{                                                                                          \
		fire(probe, (const u64[]){ a1, a2, a3, a4, __VA_ARGS__ });                         \
	}

/* NOLINTBEGIN(readability-function-size): the kernel chooses the parameters */
CALLBACK(5, a5)
CALLBACK(6, a5, a6)
CALLBACK(7, a5, a6, a7)
CALLBACK(8, a5, a6, a7, a8)
CALLBACK(9, a5, a6, a7, a8, a9)
CALLBACK(10, a5, a6, a7, a8, a9, a10)
CALLBACK(11, a5, a6, a7, a8, a9, a10, a11)
CALLBACK(12, a5, a6, a7, a8, a9, a10, a11, a12)
/* NOLINTEND(readability-function-size) */

static void *callback_of(const struct trace_probe *probe)
{
	static void *const callbacks[SP_TRACEPOINT_ARGUMENTS + 1] = {
		[0 ... 5] = take_5, take_6, take_7, take_8, take_9, take_10, take_11, take_12,
	};

	return callbacks[probe->point->argument_count];
}

static bool belongs_to(const struct sp_tracepoint_point *point, const struct module *module)
{
	if (!module || !point->module)
		return !module && !point->module;
	return !strcmp(point->module, module->name);
}

static void attach(struct tracepoint *tracepoint, void *module)
{
	for (struct trace_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (strcmp(probe->point->name, tracepoint->name) != 0 ||
		    !belongs_to(probe->point, module))
			continue;
		probe->error = tracepoint_probe_register(tracepoint, callback_of(probe), probe);
		probe->tracepoint = probe->error ? NULL : tracepoint;
		probe->module = module;
	}
}

static void detach(const struct module *module)
{
	for (struct trace_probe *probe = probes; probe < probes + probe_count; probe++) {
		if (!probe->tracepoint || probe->module != module)
			continue;
		tracepoint_probe_unregister(probe->tracepoint, callback_of(probe), probe);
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
		probes[i].point = &points[i];
	return 0;
}

static const char *reason_for(const struct trace_probe *probe)
{
	return probe->error ? "it could not enable the tracepoint" : "it has no such tracepoint";
}

static int arm(const struct sp_probe_group *group)
{
	struct sp_refusals refusals = {};
	int error = 0;

	for_each_kernel_tracepoint(attach, NULL);
	for (struct trace_probe *probe = probes; !error && probe < probes + probe_count; probe++) {
		if (probe->tracepoint || probe->point->module)
			continue;
		if (probe->point->from_wildcard) {
			sp_refusals_add(&refusals, &probe->point->probe, reason_for(probe));
		} else {
			sp_report_refusal(&probe->point->probe, reason_for(probe));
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
			sp_refusals_add(&refusals, &probe->point->probe, reason_for(probe));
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
