// SPDX-License-Identifier: GPL-2.0-or-later
/* Allocating the contexts, and waiting for the handlers in them. */
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "contexts.h"
#include "kvalloc.h"

#define SPARE_SLEEPERS 14
#define SCRATCH_SLACK 256

/* Half the time after which the kernel reports a hard lockup. */
#define ATOMIC_TIME_LIMIT (5 * NSEC_PER_SEC)

struct sp_context_pool sp_contexts __read_mostly;

sp_u32 sp_cpu_count(void)
{
	return nr_cpu_ids;
}

sp_u32 sp_context_count(void)
{
	return sp_contexts.count;
}

bool sp_is_atomic_context(const struct sp_context *c)
{
	return !sp_is_session_context(c) && sp_contexts.all + c->index < sp_contexts.sleepable;
}

static bool is_deferred_context(u32 index)
{
	return sp_contexts.all + index == sp_contexts.sleepable + sp_contexts.sleepable_count;
}

static struct sp_invocation *create_context(u32 index)
{
	size_t header_size = ALIGN(sizeof(struct sp_invocation), SMP_CACHE_BYTES);
	size_t scratch_size = sp_script.scratch_size + SCRATCH_SLACK;
	size_t size = header_size + SP_STAGE_SIZE + scratch_size;
	/* kmalloc() would round it up to a power of two, and there are several for each CPU. */
	struct sp_invocation *invocation =
		sp_system_can_spare(size) ? __vmalloc(size, SP_GFP_GENTLE) : NULL;
	struct sp_context *c;

	if (!invocation)
		return NULL;
	memset(invocation, 0, header_size + SP_STAGE_SIZE);
	c = &invocation->context;
	c->index = index;
	c->slot = is_deferred_context(index) ? 0 : index;
	/* Set only once: every script function restores it, however it returns. */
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
	atomic_count = fires & SP_FIRES_ATOMIC ? SP_INTERRUPT_LEVELS * nr_cpu_ids : 0;
	sp_contexts.sleepable_count = fires & SP_FIRES_SLEEPABLE ? nr_cpu_ids + SPARE_SLEEPERS : 0;
	total = 1 + atomic_count + sp_contexts.sleepable_count + sp_script.defers_timers;

	sp_contexts.all = kvcalloc(total, sizeof(void *), GFP_KERNEL);
	if (!sp_contexts.all)
		return -ENOMEM;
	sp_contexts.atomic = sp_contexts.all + 1;
	sp_contexts.sleepable = sp_contexts.atomic + atomic_count;
	for (; sp_contexts.count < total; sp_contexts.count++) {
		sp_contexts.all[sp_contexts.count] = create_context(sp_contexts.count);
		if (!sp_contexts.all[sp_contexts.count])
			return -ENOMEM;
	}
	return 0;
}

void sp_contexts_destroy(void)
{
	while (sp_contexts.count)
		vfree(sp_contexts.all[--sp_contexts.count]);
	kvfree(sp_contexts.all);
	sp_contexts.all = NULL;
}

void sp_wait_for_handlers(void)
{
	u32 i;

	/* A handler that claims its context after this sees the caller's stores. */
	smp_mb();
	for (i = 0; i < sp_contexts.count; i++) {
		const unsigned long *sequence = &sp_contexts.all[i]->sequence;
		/* Pairs with sp_context_release(), as does the acquire below. */
		unsigned long seen = smp_load_acquire(sequence);

		while ((seen & 1) && smp_load_acquire(sequence) == seen)
			schedule_timeout_idle(1);
	}
}

void sp_relax(struct sp_context *c)
{
	struct sp_invocation *invocation = sp_invocation_of(c);

	if (c->may_sleep) {
		cond_resched();
		if (fatal_signal_pending(current) && !sp_stopped(c))
			c->status = SP_ABORTED;
	} else if (!invocation->long_running_since) {
		sp_note_long_run(invocation);
	} else if (sched_clock() - invocation->long_running_since > ATOMIC_TIME_LIMIT) {
		c->actions_left = 0;
		c->actions_banked = 0;
		sp_fail(c, "the handler kept its CPU from all other work for %ld seconds",
			ATOMIC_TIME_LIMIT / NSEC_PER_SEC);
	}
}
