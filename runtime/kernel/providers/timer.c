// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Timer probes. Interval timers count from one moment, so that they keep in step; a per-CPU timer
 * starts when its CPU is armed. A tick that is due while the last is still late is merged with it.
 *
 * Deferred handlers run on an ordered workqueue, so one at a time and in the order of their ticks.
 */
#include <linux/cpuhotplug.h>
#include <linux/hrtimer.h>
#include <linux/jiffies.h>
#include <linux/percpu.h>
#include <linux/prandom.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/workqueue.h>
#include <asm/irq_regs.h>

#include "arming.h"
#include "../compat.h"
#include <spile/providers/timer.h>

/* A few slow runs are normal, such as the first, or one that prints a report. */
#define TOLERATED_SLOW_RUNS 100

struct timer {
	struct hrtimer hrtimer;
	const struct sp_timer_point *point;
	struct rnd_state random;
	u64 slow_runs, dropped_ticks;

	struct work_struct work;
	/* A deferred handler's ticks are dropped until then. The tick sets it, the worker lowers
	 * it. */
	ktime_t busy_until;
};

/* Each CPU has a timer for every point. A point that is not on_every_cpu uses home_cpu's. */
static struct timer __percpu **timers;
static unsigned int timer_count;
static int home_cpu;
static int hotplug_state;
static struct workqueue_struct *deferred_handlers;

static u64 next_interval(struct timer *timer)
{
	const struct sp_timer_point *point = timer->point;
	u64 interval = point->interval;

	if (point->spread) {
		u64 random;

		prandom_bytes_state(&timer->random, &random, sizeof(random));
		interval += random % (2 * point->spread + 1) - point->spread;
	}
	if (point->in_jiffies)
		interval = max(interval, 1ULL) * TICK_NSEC;
	return max_t(u64, interval, SP_TIMER_SHORTEST);
}

static void run_deferred(struct work_struct *work)
{
	struct timer *timer = container_of(work, struct timer, work);
	ktime_t begun = ktime_get(), ended;

	sp_fire_deferred(&timer->point->probe);
	ended = ktime_get();
	/* As in tick(), it gets at most half of the time. */
	WRITE_ONCE(timer->busy_until, ended + (ended - begun));
}

static enum hrtimer_restart defer_tick(struct hrtimer *hrtimer)
{
	struct timer *timer = container_of(hrtimer, struct timer, hrtimer);
	ktime_t now = ktime_get();

	hrtimer_forward(hrtimer, now, next_interval(timer));
	if (now < READ_ONCE(timer->busy_until)) {
		timer->slow_runs++;
		timer->dropped_ticks++;
	} else {
		WRITE_ONCE(timer->busy_until, KTIME_MAX);
		queue_work(deferred_handlers, &timer->work);
	}
	return HRTIMER_RESTART;
}

static enum hrtimer_restart tick(struct hrtimer *hrtimer)
{
	struct timer *timer = container_of(hrtimer, struct timer, hrtimer);
	struct sp_event event = {
		.regs = get_irq_regs(),
		.flags = current->flags & PF_VCPU ? SP_EVENT_GUEST : 0,
	};
	u64 interval = next_interval(timer);
	ktime_t begun = ktime_get(), ended;

	sp_fire(&timer->point->probe, &event);
	ended = ktime_get();
	hrtimer_forward(hrtimer, ended, interval);

	/* The CPU gets at least as long for its own work as the handler took. */
	if (ended - begun > interval / 2) {
		timer->slow_runs++;
		timer->dropped_ticks += (ended - begun) / interval +
					hrtimer_forward(hrtimer, ended + (ended - begun), interval);
	}
	return HRTIMER_RESTART;
}

static void start_timers(int cpu, bool on_every_cpu)
{
	enum hrtimer_mode mode =
		on_every_cpu ? HRTIMER_MODE_ABS_PINNED_HARD : HRTIMER_MODE_ABS_HARD;
	ktime_t now = ktime_get();

	for (unsigned int i = 0; i < timer_count; i++) {
		struct timer *timer = per_cpu_ptr(timers[i], cpu);

		/*
		 * The added nanoseconds keep timers that fall due together in the script's order.
		 */
		if (timer->point->on_every_cpu == on_every_cpu)
			hrtimer_start(&timer->hrtimer, now + next_interval(timer) + i, mode);
	}
}

static void cancel_timers(int cpu, bool on_every_cpu)
{
	for (unsigned int i = 0; i < timer_count; i++) {
		struct timer *timer = per_cpu_ptr(timers[i], cpu);

		if (timer->point->on_every_cpu == on_every_cpu)
			hrtimer_cancel(&timer->hrtimer);
	}
}

/* These two run on `cpu`. The kernel moves the other timers off a CPU that goes down. */
static int cpu_online_callback(unsigned int cpu)
{
	start_timers(cpu, true);
	return 0;
}

static int cpu_offline_callback(unsigned int cpu)
{
	cancel_timers(cpu, true);
	return 0;
}

static void release(const struct sp_probe_group *group)
{
	for (unsigned int i = 0; i < timer_count; i++)
		free_percpu(timers[i]);
	kfree(timers);
	if (deferred_handlers)
		destroy_workqueue(deferred_handlers);
	timer_count = 0;
}

static void set_up(struct timer __percpu *copies, const struct sp_timer_point *point)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct timer *timer = per_cpu_ptr(copies, cpu);

		timer->point = point;
		if (point->spread)
			prandom_seed_state(&timer->random, get_random_u64());
		INIT_WORK(&timer->work, run_deferred);
		sp_hrtimer_setup(&timer->hrtimer, point->is_deferred ? defer_tick : tick,
				 CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	}
}

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_timer_point *points = group->points;

	home_cpu = cpumask_first(cpu_possible_mask);
	timers = kcalloc(group->count, sizeof(*timers), GFP_KERNEL);
	while (timers && timer_count < group->count) {
		timers[timer_count] = alloc_percpu(struct timer);
		if (!timers[timer_count])
			break;
		set_up(timers[timer_count], &points[timer_count]);
		timer_count++;
	}
	if (sp_script.defers_timers)
		deferred_handlers = alloc_ordered_workqueue("spile_timers", WQ_HIGHPRI);
	if (timer_count == group->count && (deferred_handlers || !sp_script.defers_timers))
		return 0;
	release(group);
	sp_report_error("there is not enough memory for %u timers", group->count);
	return -ENOMEM;
}

static int arm(const struct sp_probe_group *group)
{
	const struct sp_timer_point *points = group->points;
	bool needs_every_cpu = false;

	for (unsigned int i = 0; i < group->count; i++)
		needs_every_cpu |= points[i].on_every_cpu;
	if (!needs_every_cpu)
		return 0;
	hotplug_state = sp_check_hotplug(cpuhp_setup_state(
		CPUHP_AP_ONLINE_DYN, "spile/timer", cpu_online_callback, cpu_offline_callback));
	return min(hotplug_state, 0);
}

static void start(const struct sp_probe_group *group)
{
	start_timers(home_cpu, false);
}

static void disarm(const struct sp_probe_group *group)
{
	if (hotplug_state > 0)
		cpuhp_remove_state(hotplug_state);
	cancel_timers(home_cpu, false);
	if (deferred_handlers)
		flush_workqueue(deferred_handlers);
}

static void report(const struct sp_probe_group *group)
{
	const struct sp_timer_point *points = group->points;

	for (unsigned int i = 0; i < timer_count; i++) {
		u64 slow_runs = 0, dropped_ticks = 0;
		int cpu;

		for_each_possible_cpu(cpu) {
			slow_runs += per_cpu_ptr(timers[i], cpu)->slow_runs;
			dropped_ticks += per_cpu_ptr(timers[i], cpu)->dropped_ticks;
		}
		if (slow_runs > TOLERATED_SLOW_RUNS && dropped_ticks)
			sp_report_warning(
				"%llu ticks of %s were dropped because its handler takes over half of the interval; lengthen the interval",
				dropped_ticks, points[i].probe.point);
	}
}

const struct sp_provider sp_timer_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.start = start,
	.disarm = disarm,
	.report = report,
	.release = release,
};
