// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs a handler: claims a context, sets its limits, and afterwards sends its output.
 *
 * Most handlers print nothing and take no lock. So a context is left ready for the next event, and
 * is reset only after a handler that has stopped or has marked it dirty.
 */
#include <linux/kprobes.h>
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
#include "timing.h"

/* The allocator is linked only into a script that uses it, and only it sets the flags. */
#pragma weak sp_memory_catch_up
unsigned long sp_memory_pending __read_mostly;

/* Left free on a task's stack for the runtime's own calls, a page fault and an interrupt. */
#define TASK_STACK_MARGIN (THREAD_SIZE / 8 * 3)
/*
 * What script functions may use of an interrupt or exception stack, whose bounds are private. The
 * handler's own frame comes on top of it.
 */
#define OTHER_STACK_ALLOWANCE 1280

/* MAXACTION is handed out in slices, with a call of sp_relax() between them. */
struct action_budget {
	sp_long slice, rest;
};

static const struct sp_event no_event;
static struct action_budget event_budget __read_mostly;
static struct sp_cpu_load __percpu *loads __read_mostly;

static struct action_budget split_actions(sp_long actions)
{
	sp_long slice = min_t(sp_long, actions, SP_ACTION_SLICE);

	return (struct action_budget){ slice, actions - slice };
}

static __always_inline void reset(struct sp_invocation *invocation, struct action_budget budget,
				  bool may_sleep)
{
	struct sp_context *c = &invocation->context;

	invocation->long_running_since = 0;
	c->status = SP_RUNNING;
	c->dirty = 0;
	c->actions_banked = budget.rest;
	c->may_sleep = may_sleep;
	c->locked = false;
}

int sp_invocation_create(void)
{
	event_budget = split_actions(sp_script.limits.actions);
	for (u32 i = 0; i < sp_contexts.count; i++) {
		struct sp_invocation *invocation = sp_contexts.all[i];

		reset(invocation, event_budget, !sp_is_atomic_context(&invocation->context));
		invocation->return_event.flags = SP_EVENT_RETURN;
	}
	loads = alloc_percpu(struct sp_cpu_load);
	return loads ? 0 : -ENOMEM;
}

void sp_invocation_destroy(void)
{
	free_percpu(loads);
}

void sp_limit_stack(struct sp_context *c)
{
	const unsigned long frame = current_stack_pointer;
	const unsigned long task_stack = (unsigned long)task_stack_page(current);

	c->stack_limit = frame - task_stack < THREAD_SIZE ? task_stack + TASK_STACK_MARGIN
							  : frame - OTHER_STACK_ALLOWANCE;
}

static __always_inline void enter(struct sp_invocation *invocation, const struct sp_probe *probe,
				  const struct sp_event *event, struct action_budget budget)
{
	struct sp_context *c = &invocation->context;

	c->probe = probe;
	c->event = event;
	c->site = NULL;
	c->actions_left = budget.slice;
	c->scratch = invocation->scratch_start;
}

static __always_inline void run(struct sp_context *c)
{
	if (unlikely(sp_script.timing))
		sp_run_timed(c);
	else
		c->probe->handler(c);
}

/* Whether clean_up() and reset() must follow. */
static __always_inline bool is_dirty(const struct sp_context *c)
{
	return c->status | c->dirty;
}

static noinline void flush_and_report(struct sp_context *c)
{
	if (c->status == SP_SKIPPED)
		c->stage_next = c->staged;
	sp_flush(c);
	if (c->status == SP_FAILED)
		sp_handler_failed(c);
}

static __always_inline void clean_up(struct sp_invocation *invocation)
{
	struct sp_context *c = &invocation->context;

	/* Output enters the ring before the locks are released, so it is ordered like the globals.
	 */
	if (sp_stopped(c))
		flush_and_report(c);
	else if (c->stage_next != c->staged)
		sp_flush(c);
	if (invocation->first_word)
		sp_release_locks(invocation);
}

static struct sp_invocation *enter_session(const struct sp_probe *probe, sp_long actions)
{
	struct sp_invocation *invocation = sp_contexts.all[0];

	sp_context_claim(invocation);
	reset(invocation, split_actions(actions), true);
	enter(invocation, probe, &no_event, split_actions(actions));
	invocation->context.shard_tid = current->pid;
	invocation->context.locked = true;
	return invocation;
}

/* For a context that is reset before each use. */
static void run_and_release(struct sp_invocation *invocation)
{
	run(&invocation->context);
	clean_up(invocation);
	sp_context_release(invocation);
}

void sp_fire_unlocked(const struct sp_probe *probe)
{
	run_and_release(enter_session(probe, sp_script.limits.session_actions));
}

void sp_fire_after_events(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, sp_script.limits.session_actions);

	if (sp_script.snapshot_all)
		sp_script.snapshot_all(&invocation->context);
	run_and_release(invocation);
}

void sp_fire_among_events(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, sp_script.limits.actions);

	invocation->context.locked = false;
	run_and_release(invocation);
}

bool sp_run_set_up(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_session(probe, S64_MAX);

	probe->handler(&invocation->context);
	flush_and_report(&invocation->context);
	sp_context_release(invocation);
	return !sp_stopped(&invocation->context);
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
		invocation->untimed_runs[sp_overload_slot(probe)] = 0;
		sp_count_skipped(SP_SKIP_OVERLOAD, 1);
		return;
	}
	enter(invocation, probe, event, event_budget);
	run(&invocation->context);
	clean_up(invocation);
	reset(invocation, event_budget, false);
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
	if (unlikely(--invocation->untimed_runs[sp_overload_slot(probe)] < 0)) {
		run_and_charge(invocation, probe, event);
		return;
	}
	enter(invocation, probe, event, event_budget);
	probe->handler(&invocation->context);
	if (!is_dirty(&invocation->context))
		return;
	clean_up(invocation);
	if (unlikely(invocation->long_running_since))
		charge_long_run(invocation);
	reset(invocation, event_budget, false);
}

/* False if the event is not to run. Preemption is off. */
static __always_inline bool claim_atomic_context(struct sp_invocation **invocation)
{
	const u32 level = likely(in_task()) ? 0 : interrupt_context_level();

	*invocation = sp_contexts.atomic[raw_smp_processor_id() * SP_INTERRUPT_LEVELS + level];
	if (unlikely(!sp_context_claim(*invocation))) {
		if (sp_session_is_running())
			sp_count_skipped(SP_SKIP_NESTED, 1);
		return false;
	}
	/* Tested after the claim, or disarming might not wait for this handler. */
	if (likely(sp_session_is_running()))
		return true;
	sp_context_release(*invocation);
	return false;
}

void sp_fire(const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_invocation *invocation;

	preempt_disable_notrace();
	if (claim_atomic_context(&invocation)) {
		run_atomic(invocation, probe, event);
		sp_context_release(invocation);
	}
	preempt_enable_notrace();
}

void sp_fire_at_kernel_entry(const struct sp_probe *probe, struct pt_regs *regs,
			     const struct kprobe *kprobe, u16 argument_layout,
			     struct sp_saved_values *saved)
{
	struct sp_invocation *invocation;

	if (!claim_atomic_context(&invocation))
		return;
	invocation->plain_event.regs = regs;
	invocation->plain_event.address = (unsigned long)kprobe->addr;
	invocation->plain_event.displaced = &kprobe->opcode;
	invocation->plain_event.flags = SP_EVENT_AT_ENTRY;
	invocation->plain_event.argument_layout = argument_layout;
	invocation->plain_event.saved = saved;
	run_atomic(invocation, probe, &invocation->plain_event);
	sp_context_release(invocation);
}

void sp_fire_at_kernel_return(const struct sp_probe *probe, struct pt_regs *regs,
			      unsigned long function, struct sp_saved_values *saved)
{
	struct sp_invocation *invocation;

	if (!claim_atomic_context(&invocation))
		return;
	invocation->return_event.regs = regs;
	invocation->return_event.function = function;
	invocation->return_event.saved = saved;
	run_atomic(invocation, probe, &invocation->return_event);
	sp_context_release(invocation);
}

static struct sp_invocation *wait_for_sleepable_context(void)
{
	while (sp_session_is_running()) {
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

static __always_inline bool must_wait_for_resources(void)
{
	return READ_ONCE(sp_ring_may_be_congested) | READ_ONCE(sp_memory_pending);
}

static __always_inline struct sp_invocation *nearest_sleepable_context(void)
{
	return sp_contexts.sleepable[(u32)raw_smp_processor_id()];
}

/* It releases the context. */
static __always_inline void run_sleepable(struct sp_invocation *invocation,
					  const struct sp_probe *probe,
					  const struct sp_event *event)
{
	if (likely(sp_session_is_running())) {
		enter(invocation, probe, event, event_budget);
		run(&invocation->context);
		if (is_dirty(&invocation->context)) {
			clean_up(invocation);
			reset(invocation, event_budget, true);
		}
	}
	sp_context_release(invocation);
}

void sp_fire_sleepable(const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_invocation *invocation;

	/* Wait for ring space and memory now: the handler cannot sleep once it holds a lock. */
	if (unlikely(must_wait_for_resources())) {
		sp_ring_throttle();
		if (READ_ONCE(sp_memory_pending))
			sp_memory_catch_up();
	}
	invocation = nearest_sleepable_context();
	if (unlikely(!sp_context_claim(invocation)))
		invocation = wait_for_sleepable_context();
	if (likely(invocation))
		run_sleepable(invocation, probe, event);
}

static noinline void wait_and_fire(const struct sp_probe *probe, struct pt_regs *regs, u32 flags,
				   u16 argument_layout)
{
	sp_fire_sleepable(probe, &(struct sp_event){ .regs = regs,
						     .flags = flags,
						     .argument_layout = argument_layout });
}

void sp_fire_in_user_code(const struct sp_probe *probe, struct pt_regs *regs, u32 flags,
			  u16 argument_layout)
{
	struct sp_invocation *invocation = nearest_sleepable_context();

	if (unlikely(must_wait_for_resources() || !sp_context_claim(invocation))) {
		wait_and_fire(probe, regs, flags, argument_layout);
		return;
	}
	invocation->plain_event.regs = regs;
	invocation->plain_event.flags = flags;
	invocation->plain_event.argument_layout = argument_layout;
	run_sleepable(invocation, probe, &invocation->plain_event);
}

void sp_fire_deferred(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = sp_contexts.all[sp_contexts.count - 1];
	const struct action_budget budget = split_actions(sp_script.limits.session_actions);

	sp_context_claim(invocation);
	if (!sp_session_is_running()) {
		sp_context_release(invocation);
		return;
	}
	reset(invocation, budget, true);
	enter(invocation, probe, &no_event, budget);
	run_and_release(invocation);
}
