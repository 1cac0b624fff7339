/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The contexts that handlers run in. All are allocated before the probes are armed.
 *
 * Context 0 serves begin, end, error and --profile-every. Each CPU has one context for each
 * interrupt level, so a probe on a function that a handler calls finds its context busy and cannot
 * recurse. Sleepable handlers can be preempted and migrate, so they share a pool. Deferred timers
 * have the last one.
 */
#ifndef SPILE_KERNEL_CONTEXTS_H
#define SPILE_KERNEL_CONTEXTS_H

#include <linux/sched/clock.h>

#include "provider.h"

#define SP_INTERRUPT_LEVELS 4 /* task, softirq, hardirq, NMI */
#define SP_OVERLOAD_SLOTS 64

/* A context, with what only the kernel layer needs. The handler that has claimed it owns it all. */
struct sp_invocation {
	struct sp_context context;
	unsigned long sequence;		     /* odd while it is claimed */
	const struct sp_lock_request *locks; /* those that it holds */
	int *first_word; /* sp_lock_word() of the first of them, or NULL if it holds none */
	unsigned long interrupt_state; /* from before it took them */
	u64 long_running_since;	       /* see sp_note_long_run(); or 0 */
	char *scratch_start;
	s8 untimed_runs[SP_OVERLOAD_SLOTS]; /* see overload.h */
	/* For the commonest events. Only the members that differ between two of them are set. */
	struct sp_event plain_event, return_event;
};

struct sp_context_pool {
	struct sp_invocation **all;
	struct sp_invocation **atomic;	  /* by CPU, and then by interrupt level */
	struct sp_invocation **sleepable; /* more than there are CPUs */
	u32 count, sleepable_count;
};

extern struct sp_context_pool sp_contexts;

int sp_contexts_create(void);
void sp_contexts_destroy(void);

static inline struct sp_invocation *sp_invocation_of(const struct sp_context *c)
{
	return container_of((struct sp_context *)c, struct sp_invocation, context);
}

static inline bool sp_is_session_context(const struct sp_context *c)
{
	return c->index == 0;
}

/* Whether the handler could not sleep even before it took its locks. */
bool sp_is_atomic_context(const struct sp_context *c);

/* The handler has waited for a lock or has done much work, so its time is measured from now on. */
static inline void sp_note_long_run(struct sp_invocation *invocation)
{
	if (!invocation->long_running_since)
		invocation->long_running_since = sched_clock();
	invocation->context.dirty |= SP_DIRTY_CONTEXT;
}

/* False if it is busy. Success is a full barrier, which pairs with sp_wait_for_handlers(). */
static __always_inline bool sp_context_claim(struct sp_invocation *invocation)
{
	return !test_and_set_bit(0, &invocation->sequence);
}

static __always_inline void sp_context_release(struct sp_invocation *invocation)
{
	/* Pairs with sp_context_claim() and with sp_wait_for_handlers(). */
	smp_store_release(&invocation->sequence, invocation->sequence + 1);
}

#endif
