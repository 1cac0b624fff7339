/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The locks on a script's globals. sp_take_locks() is declared with the context. */
#ifndef SPILE_KERNEL_LOCKS_H
#define SPILE_KERNEL_LOCKS_H

#include <linux/percpu.h>
#include <linux/sched.h>

#include "contexts.h"
#include <spile/arrays.h>

/* Set while a handler runs in the PMU's NMI, which must be short. */
DECLARE_PER_CPU(bool, sp_in_pmu_nmi);

int sp_locks_create(void);
void sp_locks_destroy(void);

/* Adds each CPU's part to the lock's counter, if it has one. No other handler may hold the lock. */
void sp_collect_counter(struct sp_lock *lock);

/* One CPU's side of a lock that can be shared. */
struct sp_lock_share {
	int is_held;
	u64 added; /* to the counter, since it was last collected */
};

static __always_inline struct sp_lock_share __percpu *sp_lock_shares(const struct sp_lock *lock)
{
	return (struct sp_lock_share __percpu __force *)(unsigned long)lock->per_cpu;
}

/* What is nonzero while the request is granted. */
static __always_inline int *sp_lock_word(const struct sp_context *c,
					 const struct sp_lock_request *request)
{
	struct sp_lock *lock = request->lock;

	if (request->mode == SP_LOCK_SHARED)
		return &this_cpu_ptr(sp_lock_shares(lock))->is_held;
	return request->mode == SP_LOCK_SHARD ? &sp_shard_of(lock, c->shard_tid)->holder
					      : &lock->holder;
}

static __always_inline void sp_release_word(int *word)
{
	/* Publishes what the handler stored; pairs with the takers in locks.c. */
	smp_store_release(word, 0);
}

/* Releases these requests, up to the end of their list. */
void sp_release_requests(const struct sp_context *c, const struct sp_lock_request *requests);

static __always_inline void sp_release_locks(struct sp_invocation *invocation)
{
	sp_release_word(invocation->first_word);
	invocation->first_word = NULL;
	if (invocation->locks[1].lock)
		sp_release_requests(&invocation->context, invocation->locks + 1);
	local_irq_restore(invocation->interrupt_state);
}

#endif
