/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The locks on a script's globals. sp_take_locks() is declared with the context. */
#ifndef SPILE_KERNEL_LOCKS_H
#define SPILE_KERNEL_LOCKS_H

#include <linux/percpu.h>

#include "contexts.h"

/* Set while a handler runs in the PMU's NMI, which must be short. */
DECLARE_PER_CPU(bool, sp_in_pmu_nmi);

int sp_locks_create(void);
void sp_locks_destroy(void);

static __always_inline int __percpu *sp_accumulator_flags(const struct sp_lock *lock)
{
	return (int __percpu __force *)(unsigned long)lock->accumulators;
}

static __always_inline void sp_release_lock(const struct sp_lock_request *request)
{
	struct sp_lock *lock = request->lock;
	int *word = request->accumulates ? this_cpu_ptr(sp_accumulator_flags(lock)) : &lock->holder;

	/* Publishes what the handler stored; pairs with the takers in locks.c. */
	smp_store_release(word, 0);
}

static __always_inline void sp_release_locks(struct sp_invocation *invocation)
{
	const struct sp_lock_request *request = invocation->locks;

	do
		sp_release_lock(request++);
	while (request->lock);
	invocation->locks = NULL;
	local_irq_restore(invocation->interrupt_state);
}

#endif
