// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on perf events and watchpoints: a counter for each on every CPU, including those that come
 * online later. */
#include <linux/cpuhotplug.h>
#include <linux/hw_breakpoint.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/sched/task.h>
#include <linux/workqueue.h>
#include <asm/irq_regs.h>

#include "../arch/cpu.h"
#include "../interrupt.h"
#include "../locks.h"
#include "arming.h"
#include "processes.h"
#include <spile/providers/perf.h>

struct cpu_counter {
	struct perf_event *event; /* or NULL */
	const struct event_probe *probe;
	struct irq_work deferred_sample;
	u64 throttles; /* written by this CPU's overflow handler only */
};

struct event_probe {
	const struct sp_perf_point *point;
	struct sp_process_filter filter;
	struct cpu_counter *counters;	/* by CPU */
	u64 enabled_time, running_time; /* of the counters that have been closed */
	bool is_refused;
};

/* perf_event->hw.interrupts has this value while the kernel throttles the event. */
#define THROTTLED (~0ULL)

/* Serialises opening and closing counters between the session and the hotplug worker. */
static DEFINE_MUTEX(counters_lock);
static struct event_probe *probes;
static u32 probe_count;
static struct sp_file *files;
static struct sp_refusals refusals;
static struct cpumask new_cpus;
static int hotplug_state;

static void fire(const struct event_probe *probe, struct pt_regs *regs)
{
	struct sp_event event = {
		.regs = regs,
		.flags = current->flags & PF_VCPU ? SP_EVENT_GUEST : 0,
	};

	if (!probe->point->is_filtered ||
	    sp_process_filter_takes(&probe->filter, current, current->mm))
		sp_fire(&probe->point->probe, &event);
}

/* A handler that reads the watched variable traps again, and that is no access of the program's. */
static void fire_watchpoint(const struct event_probe *probe, struct pt_regs *regs)
{
	static DEFINE_PER_CPU(bool, is_firing);

	if (this_cpu_xchg(is_firing, true))
		return;
	fire(probe, regs);
	this_cpu_write(is_firing, false);
}

static void fire_deferred(struct irq_work *work)
{
	fire(container_of(work, struct cpu_counter, deferred_sample)->probe, get_irq_regs());
}

/*
 * The kernel times the PMU's NMIs. If they average more than a few microseconds, it lowers
 * kernel.perf_event_max_sample_rate for the whole machine, for good. So where the sampled code has
 * interrupts enabled, the handler runs in an irq_work, which interrupts that same code as soon as
 * the NMI returns. Elsewhere it must run in the NMI, and does not wait long for locks.
 */
static void on_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct cpu_counter *counter = event->overflow_handler_context;

	counter->throttles += event->hw.interrupts == THROTTLED;
	if (counter->probe->point->watch.length) {
		fire_watchpoint(counter->probe, regs);
	} else if (!in_nmi() || is_software_event(event)) {
		fire(counter->probe, regs);
	} else if (sp_had_interrupts_enabled(regs)) {
		if (!irq_work_queue(&counter->deferred_sample))
			sp_count_skipped(SP_SKIP_NESTED, 1);
	} else {
		__this_cpu_write(sp_in_pmu_nmi, true);
		fire(counter->probe, regs);
		__this_cpu_write(sp_in_pmu_nmi, false);
	}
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
	struct cpu_counter *counter = &probe->counters[cpu];
	u64 enabled, running;

	if (!counter->event)
		return;
	perf_event_read_value(counter->event, &enabled, &running);
	probe->enabled_time += enabled;
	probe->running_time += running;
	perf_event_release_kernel(counter->event);
	irq_work_sync(&counter->deferred_sample);
	counter->event = NULL;
}

/* Returns why the kernel refused, or NULL. */
static const char *open_counter(struct event_probe *probe, unsigned int cpu)
{
	struct perf_event_attr attributes = {};
	struct cpu_counter *counter = &probe->counters[cpu];
	struct perf_event *event;

	describe(&attributes, probe->point);
	close_counter(probe, cpu);
	counter->probe = probe;
	sp_init_hard_irq_work(&counter->deferred_sample, fire_deferred);
	event = perf_event_create_kernel_counter(&attributes, cpu, NULL, on_overflow, counter);
	if (IS_ERR(event))
		return cpu_online(cpu) ? reason_for(probe->point, PTR_ERR(event)) : NULL;
	counter->event = event;
	return NULL;
}

/* A counter stops for good when its CPU goes offline. Creating one takes the hotplug lock, so a
 * worker does it. */
static void open_on_new_cpus(struct work_struct *work)
{
	unsigned int cpu;

	mutex_lock(&counters_lock);
	for_each_possible_cpu(cpu) {
		if (!cpumask_test_and_clear_cpu(cpu, &new_cpus))
			continue;
		for (struct event_probe *probe = probes; probe < probes + probe_count; probe++) {
			const char *reason = probe->is_refused ? NULL : open_counter(probe, cpu);

			if (reason)
				sp_refusals_add(&refusals, &probe->point->probe, reason);
		}
	}
	mutex_unlock(&counters_lock);
}

static DECLARE_WORK(new_cpu_work, open_on_new_cpus);

static int cpu_online_callback(unsigned int cpu)
{
	cpumask_set_cpu(cpu, &new_cpus);
	schedule_work(&new_cpu_work);
	return 0;
}

static void disarm(const struct sp_probe_group *group)
{
	unsigned int cpu;

	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_work_sync(&new_cpu_work);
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
	if (!reason)
		return 0;
	probe->is_refused = true;
	for_each_possible_cpu(cpu)
		close_counter(probe, cpu);
	if (!probe->point->is_optional) {
		sp_report_refusal(&probe->point->probe, reason);
		return -ENODEV;
	}
	sp_refusals_add(&refusals, &probe->point->probe, reason);
	return 0;
}

static int arm(const struct sp_probe_group *group)
{
	int error = 0;

	hotplug_state = sp_check_hotplug(cpuhp_setup_state_nocalls(
		CPUHP_AP_ONLINE_DYN, "spile/perf", cpu_online_callback, NULL));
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

static void report_losses(const struct event_probe *probe)
{
	const char *point = probe->point->probe.point;
	u64 throttles = 0, idle_percent = 0;
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		throttles += probe->counters[cpu].throttles;
	if (throttles)
		sp_report_warning(
			"samples of %s were lost, because the kernel throttled it %llu times\n"
			"  hint: sample less often, or raise kernel.perf_event_max_sample_rate",
			point, throttles);
	if (probe->enabled_time > probe->running_time)
		idle_percent = div64_u64(100 * (probe->enabled_time - probe->running_time),
					 probe->enabled_time);
	if (idle_percent)
		sp_report_warning(
			"%s missed %llu%% of the run, because it shared a hardware counter\n"
			"  hint: probe fewer events at once, or stop other users of perf",
			point, idle_percent);
}

static void report(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < probe_count; i++)
		report_losses(&probes[i]);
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
