// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Running a handler. Context 0 serves begin and end. Each CPU has one context for each level of
 * interruption, so a probe on something that a handler calls finds its context busy and cannot
 * recurse. Sleepable handlers, which can be preempted and move, share a pool.
 */
#include <linux/mm.h>
#include <linux/preempt.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>

#include "invocation.h"
#include "locks.h"
#include "losses.h"
#include "memory.h"
#include "overload.h"
#include "ring.h"
#include "session.h"
#include "timing.h"

#define INTERRUPT_LEVELS 4 /* task, softirq, hardirq, NMI */
#define SPARE_SLEEPERS 14
#define SCRATCH_SLACK 256

/* Left free on a task's stack for the runtime's own calls, a page fault and an interrupt. */
#define TASK_STACK_MARGIN (THREAD_SIZE / 8 * 3)
/* What script functions may use of an interrupt or exception stack, whose bounds are private. */
#define OTHER_STACK_ALLOWANCE 1536

/* Half the time after which the kernel reports a hard lockup. */
#define ATOMIC_TIME_LIMIT (5 * NSEC_PER_SEC)

static struct sp_invocation **contexts;
static struct sp_invocation **atomic_contexts, **sleepable_contexts;
static u32 context_count, sleepable_count;

static const struct sp_event no_event;

/* MAXACTION as a context holds it: the first slice, and the rest. */
struct allowance {
	sp_long slice, rest;
};

static struct allowance event_allowance __read_mostly;

static struct allowance allowance_of(sp_long actions)
{
	sp_long slice = min_t(sp_long, actions, SP_ACTION_SLICE);

	return (struct allowance){ slice, actions - slice };
}

sp_u32 sp_cpu_count(void)
{
	return nr_cpu_ids;
}

sp_u32 sp_context_count(void)
{
	return context_count;
}

bool sp_is_atomic_context(const struct sp_context *c)
{
	return !sp_is_session_context(c) && contexts + c->index < sleepable_contexts;
}

const struct sp_event *sp_event_of(const struct sp_context *c)
{
	return sp_invocation_of(c)->event ?: &no_event;
}

static struct sp_invocation *create_context(u32 index)
{
	size_t header_size = ALIGN(sizeof(struct sp_invocation), SMP_CACHE_BYTES);
	size_t scratch_size = sp_script.scratch_size + SCRATCH_SLACK;
	size_t size = header_size + SP_STAGE_SIZE + scratch_size;
	struct sp_invocation *invocation = sp_allocate_gently(size);
	struct sp_context *c;

	if (!invocation)
		return NULL;
	memset(invocation, 0, header_size + SP_STAGE_SIZE);
	c = &invocation->context;
	c->index = index;
	/* Every function gives back what it took, however it ends. */
	c->nesting_left = sp_script.limits.nesting;
	c->string_capacity = sp_script.limits.string_size - 1;
	c->staged = (char *)invocation + header_size;
	c->stage_next = c->staged;
	c->stage_end = c->staged + SP_STAGE_SIZE;
	invocation->scratch_start = c->stage_end;
	c->scratch_end = invocation->scratch_start + scratch_size;
	return invocation;
}

int sp_contexts_create(void)
{
	const struct sp_probe_group *group;
	u32 fires = 0, atomic_count, total;

	for (group = sp_script.groups; group->provider; group++)
		fires |= group->provider->fires;
	atomic_count = fires & SP_FIRES_ATOMIC ? INTERRUPT_LEVELS * nr_cpu_ids : 0;
	sleepable_count = fires & SP_FIRES_SLEEPABLE ? nr_cpu_ids + SPARE_SLEEPERS : 0;
	total = 1 + atomic_count + sleepable_count;

	event_allowance = allowance_of(sp_script.limits.actions);
	contexts = kvcalloc(total, sizeof(void *), GFP_KERNEL);
	if (!contexts)
		return -ENOMEM;
	atomic_contexts = contexts + 1;
	sleepable_contexts = atomic_contexts + atomic_count;
	for (; context_count < total; context_count++) {
		contexts[context_count] = create_context(context_count);
		if (!contexts[context_count])
			return -ENOMEM;
	}
	return 0;
}

void sp_contexts_destroy(void)
{
	while (context_count)
		kvfree(contexts[--context_count]);
	kvfree(contexts);
	contexts = NULL;
}

/* Success also orders the handler's reads against sp_wait_for_handlers(). */
static __always_inline bool claim(struct sp_invocation *invocation)
{
	return !test_and_set_bit(0, &invocation->sequence);
}

static __always_inline void give_back(struct sp_invocation *invocation)
{
	/* Pairs with claim() and with sp_wait_for_handlers(). */
	smp_store_release(&invocation->sequence, invocation->sequence + 1);
}

void sp_wait_for_handlers(void)
{
	u32 i;

	/* A handler that claims its context after this sees the caller's stores. */
	smp_mb();
	for (i = 0; i < context_count; i++) {
		const unsigned long *sequence = &contexts[i]->sequence;
		/* Pairs with give_back(), as does the acquire below. */
		unsigned long seen = smp_load_acquire(sequence);

		while ((seen & 1) && smp_load_acquire(sequence) == seen)
			schedule_timeout_idle(1);
	}
}

void sp_relax(struct sp_context *c)
{
	u64 *since = &sp_invocation_of(c)->long_running_since;

	if (c->may_sleep) {
		cond_resched();
		if (fatal_signal_pending(current) && !sp_stopped(c))
			c->status = SP_ABORTED;
	} else if (!*since) {
		*since = sched_clock();
	} else if (sched_clock() - *since > ATOMIC_TIME_LIMIT) {
		c->actions_left = 0;
		c->actions_banked = 0;
		sp_fail(c, "the handler kept its CPU from all other work for %ld seconds",
			ATOMIC_TIME_LIMIT / NSEC_PER_SEC);
	}
}

static __always_inline unsigned long task_stack_limit(void)
{
	return (unsigned long)task_stack_page(current) + TASK_STACK_MARGIN;
}

static __always_inline void enter(struct sp_invocation *invocation, const struct sp_probe *probe,
				  const struct sp_event *event, const struct allowance *allowance)
{
	struct sp_context *c = &invocation->context;

	invocation->event = event;
	invocation->long_running_since = 0;
	c->probe = probe;
	c->site = NULL;
	c->status = SP_RUNNING;
	c->actions_left = allowance->slice;
	c->actions_banked = allowance->rest;
	c->scratch = invocation->scratch_start;
	c->states_used = 0;
}

static noinline void settle(struct sp_context *c)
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
	/* Output takes its place in the ring first, so that its order is that of the globals. */
	if (unlikely(c->stage_next != c->staged) || sp_stopped(c))
		settle(c);
	if (invocation->locks)
		sp_release_locks(invocation);
}

static struct sp_invocation *enter_alone(const struct sp_probe *probe, sp_long actions)
{
	struct sp_invocation *invocation = contexts[0];
	const struct allowance allowance = allowance_of(actions);

	claim(invocation);
	enter(invocation, probe, NULL, &allowance);
	invocation->context.stack_limit = task_stack_limit();
	invocation->context.may_sleep = true;
	invocation->context.locked = true;
	return invocation;
}

void sp_fire_alone(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_alone(probe, sp_script.limits.session_actions);

	run(invocation);
	give_back(invocation);
}

bool sp_run_set_up(const struct sp_probe *probe)
{
	struct sp_invocation *invocation = enter_alone(probe, S64_MAX);

	probe->handler(&invocation->context);
	settle(&invocation->context);
	give_back(invocation);
	return !sp_stopped(&invocation->context);
}

static __always_inline void run_atomic(struct sp_invocation *invocation,
				       const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_context *c = &invocation->context;
	u64 start = sched_clock();

	if (unlikely(sp_overload_sheds(probe, start))) {
		sp_count_skipped(SP_SKIP_OVERLOAD, 1);
		return;
	}
	enter(invocation, probe, event, &event_allowance);
	c->stack_limit = object_is_on_stack(&start) ? task_stack_limit()
						    : (unsigned long)&start - OTHER_STACK_ALLOWANCE;
	c->cpu = smp_processor_id();
	c->may_sleep = false;
	c->locked = false;
	run(invocation);
	sp_overload_charge(probe, sched_clock() - start);
}

void sp_fire(const struct sp_probe *probe, const struct sp_event *event)
{
	struct sp_invocation *invocation;

	if (!READ_ONCE(sp_events_count))
		return;
	preempt_disable_notrace();
	invocation = atomic_contexts[raw_smp_processor_id() * INTERRUPT_LEVELS +
				     interrupt_context_level()];
	if (likely(claim(invocation))) {
		if (likely(READ_ONCE(sp_events_count)))
			run_atomic(invocation, probe, event);
		give_back(invocation);
	} else {
		sp_count_skipped(SP_SKIP_NESTED, 1);
	}
	preempt_enable_notrace();
}

static noinline struct sp_invocation *wait_for_sleepable_context(void)
{
	while (READ_ONCE(sp_events_count)) {
		u32 i;

		for (i = sleepable_count; i--;)
			if (claim(sleepable_contexts[i]))
				return sleepable_contexts[i];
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

	/* Once it holds a lock, the handler can wait for neither of these. */
	if (unlikely(READ_ONCE(sp_ring_may_be_crowded) | READ_ONCE(sp_memory_chores))) {
		sp_ring_throttle();
		sp_memory_catch_up();
	}

	invocation = sleepable_contexts[(u32)raw_smp_processor_id()];
	if (unlikely(!claim(invocation))) {
		invocation = wait_for_sleepable_context();
		if (!invocation)
			return;
	}
	if (likely(READ_ONCE(sp_events_count))) {
		c = &invocation->context;
		enter(invocation, probe, event, &event_allowance);
		c->stack_limit = task_stack_limit();
		c->may_sleep = true;
		c->locked = false;
		run(invocation);
	}
	give_back(invocation);
}
