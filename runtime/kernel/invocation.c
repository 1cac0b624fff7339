// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a handler: claims a context, sets its limits, and afterwards sends its output. */
#include <linux/preempt.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

#include "exit.h"
#include "invocation.h"
#include "locks.h"
#include "losses.h"
#include "memory.h"
#include "overload.h"
#include "ring.h"
#include "run_state.h"
#include "snapshot.h"
#include "timing.h"

/* Left free on a task's stack for the runtime's own calls, a page fault and an interrupt. */
#define TASK_STACK_MARGIN (THREAD_SIZE / 8 * 3)
/* What script functions may use of an interrupt or exception stack, whose bounds are private. */
#define OTHER_STACK_ALLOWANCE 1536

/* MAXACTION is handed out in slices, with a call of sp_relax() between them. */
struct action_budget {
	sp_long slice, rest;
};

static struct action_budget event_budget __read_mostly;
static struct sp_cpu_load __percpu *loads __read_mostly;

static struct action_budget split_actions(sp_long actions)
{
	sp_long slice = min_t(sp_long, actions, SP_ACTION_SLICE);

	return (struct action_budget){ slice, actions - slice };
}

int sp_invocation_create(void)
{
	event_budget = split_actions(sp_script.limits.actions);
	loads = alloc_percpu(struct sp_cpu_load);
	return loads ? 0 : -ENOMEM;
}

void sp_invocation_destroy(void)
{
	free_percpu(loads);
}

static __always_inline unsigned long task_stack_limit(void)
{
	return (unsigned long)task_stack_page(current) + TASK_STACK_MARGIN;
}

static __always_inline void enter(struct sp_invocation *invocation, const struct sp_probe *probe,
				  const struct sp_event *event, struct action_budget budget)
{
	struct sp_context *c = &invocation->context;

	invocation->event = event;
	invocation->long_running_since = 0;
	c->probe = probe;
	c->site = NULL;
	c->status = SP_RUNNING;
	c->actions_left = budget.slice;
	c->actions_banked = budget.rest;
	c->scratch = invocation->scratch_start;
	c->states_used = 0;
}

static noinline void flush_and_report(struct sp_context *c)
{
	if (c->status == SP_SKIPPED)
		c->stage_next = c->staged;
	sp_flush(c);
	if (c->status == SP_FAILED)
		sp_handler_failed(c);
}

static __always_inline void run(struct sp_invocation *invocation)
{
	struct sp_context *c = &invocation->context;

	if (unlikely(sp_script.timing))
		sp_run_timed(c);
	else
		c->probe->handler(c);
	/* Output enters the ring before the locks are released, so it is ordered like the globals.
	 */
	if (unlikely(c->stage_next != c->staged) || sp_stopped(c))
		flush_and_report(c);
	if (invocation->first_word)
		sp_release_locks(invocation);
}

static struct sp_invocation *enter_session(const struct sp_probe *probe, sp_long actions)
{
	struct sp_invocation *invocation = sp_contexts.all[0];

	sp_context_claim(invocation);
	enter(invocation, probe, NULL, split_actions(actions));
	invocation->context.stack_limit = task_stack_limit();
	invocation->context.shard_tid = current->pid;
	invocation->context.may_sleep = true;
	invocation->context.locked = true;
	return invocation;
}

void sp_fire_unlocked(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, sp_script.limits.session_actions);

	run(invocation);
	sp_context_release(invocation);
}

void sp_fire_after_events(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, sp_script.limits.session_actions);

	sp_snapshot_all(&invocation->context);
	run(invocation);
	sp_context_release(invocation);
}

void sp_fire_among_events(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, sp_script.limits.actions);

	invocation->context.locked = false;
	run(invocation);
	sp_context_release(invocation);
}

bool sp_run_set_up(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, S64_MAX);

	probe->handler(&invocation->context);
	flush_and_report(&invocation->context);
	sp_context_release(invocation);
	return !sp_stopped(&invocation->context);
}

static __always_inline void run_untimed(struct sp_invocation *invocation,
					const struct sp_probe *probe, const struct sp_event *event)
{
	const unsigned long frame = current_stack_pointer;
	struct sp_context *c = &invocation->context;

	enter(invocation, probe, event, event_budget);
	c->stack_limit = frame - (unsigned long)task_stack_page(current) < THREAD_SIZE
				 ? task_stack_limit()
				 : frame - OTHER_STACK_ALLOWANCE;
	c->may_sleep = false;
	c->locked = false;
	run(invocation);
}

static void charge(struct sp_invocation *invocation, u64 nanoseconds)
{
	const struct sp_probe *probe = invocation->context.probe;

	invocation->untimed_runs[sp_overload_slot(probe)] =
		sp_overload_charge(this_cpu_ptr(loads), probe, nanoseconds);
}

static noinline void run_and_charge(struct sp_invocation *invocation, const struct sp_probe *probe,
				    const struct sp_event *event)
{
	const u64 start = sched_clock();

	if (unlikely(sp_overload_skips(this_cpu_ptr(loads), probe, start))) {
		sp_count_skipped(SP_SKIP_OVERLOAD, 1);
		return;
	}
	run_untimed(invocation, probe, event);
	charge(invocation, sched_clock() - start);
}

static noinline void charge_long_run(struct sp_invocation *invocation)
{
	const u64 duration = sched_clock() - invocation->long_running_since;

	if (duration > SP_OVERLOAD_CHEAP_RUN)
		charge(invocation, duration);
}

static __always_inline void run_atomic(struct sp_invocation *invocation,
				       const struct sp_probe *probe, const struct sp_event *event)
{
	u8 *untimed = &invocation->untimed_runs[sp_overload_slot(probe)];

	if (unlikely(!*untimed)) {
		run_and_charge(invocation, probe, event);
		return;
	}
	--*untimed;
	run_untimed(invocation, probe, event);
	if (unlikely(invocation->long_running_since))
		charge_long_run(invocation);
}

void sp_fire(const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_invocation *invocation;

	preempt_disable_notrace();
	invocation = sp_contexts.atomic[raw_smp_processor_id() * SP_INTERRUPT_LEVELS +
					(likely(in_task()) ? 0 : interrupt_context_level())];
	if (likely(sp_context_claim(invocation))) {
		/* Tested after the claim, or disarming might not wait for this handler. */
		if (likely(READ_ONCE(sp_events_enabled)))
			run_atomic(invocation, probe, event);
		sp_context_release(invocation);
	} else if (READ_ONCE(sp_events_enabled)) {
		sp_count_skipped(SP_SKIP_NESTED, 1);
	}
	preempt_enable_notrace();
}

static noinline struct sp_invocation *wait_for_sleepable_context(void)
{
	while (READ_ONCE(sp_events_enabled)) {
		u32 i;

		for (i = sp_contexts.sleepable_count; i--;)
			if (sp_context_claim(sp_contexts.sleepable[i]))
				return sp_contexts.sleepable[i];
		if (fatal_signal_pending(current)) {
			sp_count_skipped(SP_SKIP_NO_CONTEXT, 1);
			break;
		}
		schedule_timeout_killable(1);
	}
	return NULL;
}

void sp_fire_sleepable(const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_invocation *invocation;
	struct sp_context *c;

	/* Wait for ring space and memory now: the handler cannot sleep once it holds a lock. */
	if (unlikely(READ_ONCE(sp_ring_may_be_congested) | READ_ONCE(sp_memory_pending))) {
		sp_ring_throttle();
		sp_memory_catch_up();
	}

	invocation = sp_contexts.sleepable[(u32)raw_smp_processor_id()];
	if (unlikely(!sp_context_claim(invocation))) {
		invocation = wait_for_sleepable_context();
		if (!invocation)
			return;
	}
	if (likely(READ_ONCE(sp_events_enabled))) {
		c = &invocation->context;
		enter(invocation, probe, event, event_budget);
		c->stack_limit = task_stack_limit();
		c->may_sleep = true;
		c->locked = false;
		run(invocation);
	}
	sp_context_release(invocation);
}

void sp_fire_deferred(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = sp_contexts.all[sp_contexts.count - 1];
	struct sp_context *c = &invocation->context;

	sp_context_claim(invocation);
	if (READ_ONCE(sp_events_enabled)) {
		enter(invocation, probe, NULL, split_actions(sp_script.limits.session_actions));
		c->stack_limit = task_stack_limit();
		c->may_sleep = true;
		c->locked = false;
		run(invocation);
	}
	sp_context_release(invocation);
}
