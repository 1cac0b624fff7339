// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on perf events and watchpoints: a counter for each on every CPU, also on later ones. */
#include <linux/cpuhotplug.h>
#include <linux/hw_breakpoint.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/sched/task.h>
#include <linux/workqueue.h>

#include "arming.h"
#include "processes.h"
#include <spile/providers/perf.h>

struct event_probe {
	const struct sp_perf_point *point;
	struct sp_process_filter filter;
	struct perf_event **counters; /* by CPU */
	bool is_refused;
};

static DEFINE_MUTEX(counters_lock);
static struct event_probe *probes;
static u32 probe_count;
static struct sp_file *files;
static struct sp_refusals refusals;
static struct cpumask arrivals;
static int hotplug_state;

static void on_overflow(struct perf_event *counter, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	const struct event_probe *probe = counter->overflow_handler_context;
	struct sp_event event = {
		.regs = regs,
		.flags = current->flags & PF_VCPU ? SP_EVENT_GUEST : 0,
	};

	if (!probe->point->is_filtered ||
	    sp_process_filter_takes(&probe->filter, current, current->mm))
		sp_fire(&probe->point->probe, &event);
}

static void describe(struct perf_event_attr *attributes, const struct sp_perf_point *point)
{
	const struct sp_watch *watch = &point->watch;

	if (watch->length) {
		hw_breakpoint_init(attributes);
		attributes->bp_addr =
			watch->address + (watch->is_relative ? (unsigned long)&init_task : 0);
		attributes->bp_len = watch->length;
		attributes->bp_type = watch->sees_reads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
	} else {
		attributes->size = sizeof(*attributes);
		attributes->type = point->type;
		attributes->config = point->config;
		attributes->sample_period = point->period;
		attributes->freq = point->is_frequency;
	}
}

static const char *reason_for(const struct sp_perf_point *point, long error)
{
	if (error == -ENOSPC || error == -EBUSY)
		return "all the processor's registers for it are in use";
	if (error == -ENOMEM)
		return "there is not enough memory";
	if (point->watch.length)
		return "that address cannot be watched";
	return "this machine cannot sample that event; try perf.sw.cpu_clock";
}

static void close_counter(struct event_probe *probe, unsigned int cpu)
{
	if (probe->counters[cpu])
		perf_event_release_kernel(probe->counters[cpu]);
	probe->counters[cpu] = NULL;
}

/* Returns why the kernel refused, or NULL. */
static const char *open_counter(struct event_probe *probe, unsigned int cpu)
{
	struct perf_event_attr attributes = {};
	struct perf_event *counter;

	describe(&attributes, probe->point);
	close_counter(probe, cpu);
	counter = perf_event_create_kernel_counter(&attributes, cpu, NULL, on_overflow, probe);
	if (IS_ERR(counter))
		return cpu_online(cpu) ? reason_for(probe->point, PTR_ERR(counter)) : NULL;
	probe->counters[cpu] = counter;
	return NULL;
}

/* A counter dies with its CPU. Making one takes the hot-plug lock, so a worker does it. */
static void serve_arrivals(struct work_struct *work)
{
	unsigned int cpu;

	mutex_lock(&counters_lock);
	for_each_possible_cpu(cpu) {
		if (!cpumask_test_and_clear_cpu(cpu, &arrivals))
			continue;
		for (struct event_probe *probe = probes; probe < probes + probe_count; probe++) {
			const char *reason = probe->is_refused ? NULL : open_counter(probe, cpu);

			if (reason)
				sp_refusals_add(&refusals, &probe->point->probe, reason);
		}
	}
	mutex_unlock(&counters_lock);
}

static DECLARE_WORK(arrival_work, serve_arrivals);

static int cpu_arrives(unsigned int cpu)
{
	cpumask_set_cpu(cpu, &arrivals);
	schedule_work(&arrival_work);
	return 0;
}

static void disarm(const struct sp_probe_group *group)
{
	unsigned int cpu;

	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_work_sync(&arrival_work);
	for (struct event_probe *probe = probes; probe < probes + probe_count; probe++)
		for_each_possible_cpu(cpu)
			close_counter(probe, cpu);
}

static int arm_probe(struct event_probe *probe)
{
	const char *reason = NULL;
	unsigned int cpu;

	for_each_online_cpu(cpu)
		reason = reason ?: open_counter(probe, cpu);
	probe->is_refused = reason;
	if (reason && !probe->point->is_optional) {
		sp_report_refusal(&probe->point->probe, reason);
		return -ENODEV;
	}
	if (reason)
		sp_refusals_add(&refusals, &probe->point->probe, reason);
	return 0;
}

static int arm(const struct sp_probe_group *group)
{
	int error = 0;

	hotplug_state = sp_check_hotplug(
		cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "spile/perf", cpu_arrives, NULL));
	if (hotplug_state < 0)
		return hotplug_state;
	mutex_lock(&counters_lock);
	for (u32 i = 0; !error && i < probe_count; i++)
		error = arm_probe(&probes[i]);
	sp_refusals_report(&refusals);
	mutex_unlock(&counters_lock);
	if (error)
		disarm(group);
	return error;
}

static void report(const struct sp_probe_group *group)
{
	sp_refusals_report(&refusals);
}

static void release(const struct sp_probe_group *group)
{
	for (struct event_probe *probe = probes; probe < probes + probe_count; probe++) {
		sp_process_filter_close(&probe->filter);
		kfree(probe->counters);
	}
	sp_files_close(&files);
	kvfree(probes);
}

static int set_up(struct event_probe *probe, const struct sp_perf_point *point)
{
	probe->point = point;
	probe->counters = kcalloc(nr_cpu_ids, sizeof(*probe->counters), GFP_KERNEL);
	if (!probe->counters) {
		sp_report_refusal(&point->probe, reason_for(point, -ENOMEM));
		return -ENOMEM;
	}
	if (!point->is_filtered)
		return 0;
	return sp_process_filter_open(&probe->filter, &point->processes, &files);
}

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_perf_point *points = group->points;
	int error = 0;

	probes = sp_probes_new(group, sizeof(*probes));
	if (!probes)
		return -ENOMEM;
	probe_count = group->count;
	for (u32 i = 0; !error && i < probe_count; i++)
		error = set_up(&probes[i], &points[i]);
	if (error)
		release(group);
	return error;
}

const struct sp_provider sp_perf_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
