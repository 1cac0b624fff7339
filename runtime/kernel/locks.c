// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A holder runs with interrupts off and takes no kernel lock, so a wait is short and only an NMI
 * or a probe inside the runtime can meet a lock that its own CPU holds. The kernel's spinlocks
 * would not do: they can be probed, and a waiter cannot give up.
 *
 * "<<<" sets a per-CPU flag instead of taking the lock; a handler that takes the lock waits for
 * every flag to clear.
 */
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>

#include "locks.h"

/* Long enough for a holder whose virtual CPU was descheduled. */
#define PATIENCE (250 * NSEC_PER_MSEC)
/* An NMI may have interrupted the holder of something that the other CPU waits for. */
#define NMI_PATIENCE (2 * NSEC_PER_MSEC)
/* A sleepable handler tries again for as long as it takes, with interrupts on in between. */
#define SLEEPER_PATIENCE (20 * NSEC_PER_USEC)

enum outcome {
	TAKEN,
	TIMED_OUT,
	HELD_HERE,
};

struct waiter {
	u64 patience;
	u64 deadline; /* 0 until it first waits */
};

static u64 atomic_patience(void)
{
	return in_nmi() ? NMI_PATIENCE : PATIENCE;
}

static bool keep_waiting(struct waiter *waiter)
{
	u64 now = sched_clock();

	if (!waiter->deadline)
		waiter->deadline = now + waiter->patience;
	cpu_relax();
	return now < waiter->deadline;
}

static __always_inline int this_holder(void)
{
	return raw_smp_processor_id() + 1;
}

static noinline enum outcome contend(int *holder, struct waiter *waiter)
{
	for (;;) {
		int seen = READ_ONCE(*holder);

		if (seen == this_holder())
			return HELD_HERE;
		if (!seen && !cmpxchg(holder, 0, this_holder()))
			return TAKEN;
		if (!keep_waiting(waiter))
			return TIMED_OUT;
	}
}

static __always_inline enum outcome take_word(int *holder, struct waiter *waiter)
{
	return likely(!cmpxchg(holder, 0, this_holder())) ? TAKEN : contend(holder, waiter);
}

bool sp_spin_lock(struct sp_spinlock *lock)
{
	struct waiter waiter = { .patience = atomic_patience() };
	unsigned long flags;

	local_irq_save(flags);
	if (take_word(&lock->holder, &waiter) != TAKEN) {
		local_irq_restore(flags);
		return false;
	}
	lock->interrupt_state = flags;
	return true;
}

void sp_spin_unlock(struct sp_spinlock *lock)
{
	unsigned long flags = lock->interrupt_state;

	/* Pairs with the cmpxchg in take_word(). */
	smp_store_release(&lock->holder, 0);
	local_irq_restore(flags);
}

static noinline enum outcome wait_for_accumulators(struct sp_lock *lock, struct waiter *waiter)
{
	int cpu;

	if (this_cpu_read(*sp_accumulator_flags(lock)))
		return HELD_HERE;
	for_each_possible_cpu(cpu)
		/* Pairs with the release in sp_put_lock(). */
		while (smp_load_acquire(per_cpu_ptr(sp_accumulator_flags(lock), cpu)))
			if (!keep_waiting(waiter))
				return TIMED_OUT;
	return TAKEN;
}

static __always_inline enum outcome take_exclusive(struct sp_lock *lock, struct waiter *waiter)
{
	enum outcome outcome = take_word(&lock->holder, waiter);

	if (outcome != TAKEN || !lock->accumulators)
		return outcome;
	outcome = wait_for_accumulators(lock, waiter);
	if (outcome != TAKEN)
		WRITE_ONCE(lock->holder, 0);
	return outcome;
}

static __always_inline enum outcome take_accumulating(struct sp_lock *lock, struct waiter *waiter)
{
	int *flag = this_cpu_ptr(sp_accumulator_flags(lock));

	for (;;) {
		/* A full barrier: an exclusive taker sees the flag, or we see that it holds. */
		if (unlikely(xchg(flag, 1)))
			return HELD_HERE;
		/* Pairs with the release in sp_put_lock(). */
		if (likely(!smp_load_acquire(&lock->holder)))
			return TAKEN;
		WRITE_ONCE(*flag, 0);
		do {
			if (READ_ONCE(lock->holder) == this_holder())
				return HELD_HERE;
			if (!keep_waiting(waiter))
				return TIMED_OUT;
		} while (READ_ONCE(lock->holder));
	}
}

static void give_up(struct sp_invocation *invocation, const struct sp_lock_request *requests,
		    const struct sp_lock_request *refused)
{
	while (refused != requests)
		sp_put_lock(--refused);
	local_irq_restore(invocation->interrupt_state);
}

/* Takes all or none. On success interrupts stay off. */
static __always_inline enum outcome take_all(struct sp_invocation *invocation,
					     const struct sp_lock_request *requests, u64 patience)
{
	struct waiter waiter = { .patience = patience };
	const struct sp_lock_request *request;

	local_irq_save(invocation->interrupt_state);
	for (request = requests; request->lock; request++) {
		enum outcome outcome = request->accumulates
					       ? take_accumulating(request->lock, &waiter)
					       : take_exclusive(request->lock, &waiter);

		if (outcome != TAKEN) {
			give_up(invocation, requests, request);
			return outcome;
		}
	}
	return TAKEN;
}

static __always_inline void note_taken(struct sp_context *c, const struct sp_lock_request *requests)
{
	sp_invocation_of(c)->locks = requests;
	c->cpu = raw_smp_processor_id();
	c->may_sleep = false;
	c->locked = true;
}

/* Gives back the locks before `refused`, and starts again with the will to wait. */
static noinline bool take_patiently(struct sp_context *c, const struct sp_lock_request *requests,
				    const struct sp_lock_request *refused)
{
	struct sp_invocation *invocation = sp_invocation_of(c);
	u64 patience = c->may_sleep ? SLEEPER_PATIENCE : atomic_patience();

	give_up(invocation, requests, refused);
	for (;;) {
		enum outcome outcome = take_all(invocation, requests, patience);

		if (likely(outcome == TAKEN))
			break;
		if (!c->may_sleep || fatal_signal_pending(current)) {
			sp_skip(c, outcome == HELD_HERE ? SP_SKIP_NESTED : SP_SKIP_LOCK);
			return false;
		}
		cond_resched();
	}
	note_taken(c, requests);
	return true;
}

/* False, with nothing taken, if that would need any waiting. */
static __always_inline bool take_at_once(const struct sp_lock_request *request)
{
	struct sp_lock *lock = request->lock;
	int *flag;

	if (!request->accumulates)
		return !lock->accumulators && !cmpxchg(&lock->holder, 0, this_holder());
	/* Ordered as in take_accumulating(). */
	flag = this_cpu_ptr(sp_accumulator_flags(lock));
	if (xchg(flag, 1))
		return false;
	if (!smp_load_acquire(&lock->holder))
		return true;
	WRITE_ONCE(*flag, 0);
	return false;
}

bool sp_take_locks(struct sp_context *c, const struct sp_lock_request *requests)
{
	const struct sp_lock_request *request = requests;

	local_irq_save(sp_invocation_of(c)->interrupt_state);
	do {
		if (unlikely(!take_at_once(request)))
			return take_patiently(c, requests, request);
	} while ((++request)->lock);
	note_taken(c, requests);
	return true;
}

int sp_locks_create(void)
{
	struct sp_lock *const *lock;

	for (lock = sp_script.statistic_locks; lock && *lock; lock++) {
		(*lock)->accumulators = (void *)(unsigned long)alloc_percpu(int);
		if (!(*lock)->accumulators)
			return -ENOMEM;
	}
	return 0;
}

void sp_locks_destroy(void)
{
	struct sp_lock *const *lock;

	for (lock = sp_script.statistic_locks; lock && *lock; lock++)
		free_percpu(sp_accumulator_flags(*lock));
}
