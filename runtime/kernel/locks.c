// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Each global has a lock, and a handler takes all of its locks at once, in one fixed order.
 *
 * A lock is a word that holds the number of the owning CPU, plus 1. The owner runs with interrupts
 * off and takes no kernel lock, so waits are short. Only an NMI, or a probe on code that a handler
 * calls, can find a lock that its own CPU holds; that event is skipped. The kernel's spinlocks
 * would not do, because they can be probed and their waiters cannot time out.
 *
 * A statistic's lock is a reader-writer lock. "<<<" writes only to its own CPU's copy, so it takes
 * the shared side by setting a per-CPU flag. Any other use takes the word, and then waits for all
 * the flags to clear.
 */
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>

#include "locks.h"

/* Long enough for a holder whose virtual CPU was descheduled. */
#define ATOMIC_TIMEOUT (250 * NSEC_PER_MSEC)
/* Short, because the owner may itself be waiting for the code that this NMI interrupted. */
#define NMI_TIMEOUT (2 * NSEC_PER_MSEC)
#define PMU_NMI_TIMEOUT (20 * NSEC_PER_USEC)
/* For one attempt. A sleepable handler retries without limit, with interrupts on in between. */
#define SLEEPER_TIMEOUT (20 * NSEC_PER_USEC)

enum outcome {
	TAKEN,
	TIMED_OUT,
	HELD_HERE,
};

struct waiter {
	u64 timeout;
	u64 deadline; /* 0 until it first waits */
};

DEFINE_PER_CPU(bool, sp_in_pmu_nmi);

static u64 atomic_timeout(void)
{
	if (!in_nmi())
		return ATOMIC_TIMEOUT;
	return __this_cpu_read(sp_in_pmu_nmi) ? PMU_NMI_TIMEOUT : NMI_TIMEOUT;
}

static bool keep_waiting(struct waiter *waiter)
{
	u64 now = sched_clock();

	if (!waiter->deadline)
		waiter->deadline = now + waiter->timeout;
	cpu_relax();
	return now < waiter->deadline;
}

static __always_inline int this_cpu_id(void)
{
	return raw_smp_processor_id() + 1;
}

static noinline enum outcome contend(int *holder, struct waiter *waiter)
{
	for (;;) {
		int seen = READ_ONCE(*holder);

		if (seen == this_cpu_id())
			return HELD_HERE;
		if (!seen && !cmpxchg(holder, 0, this_cpu_id()))
			return TAKEN;
		if (!keep_waiting(waiter))
			return TIMED_OUT;
	}
}

static __always_inline enum outcome take_word(int *holder, struct waiter *waiter)
{
	return likely(!cmpxchg(holder, 0, this_cpu_id())) ? TAKEN : contend(holder, waiter);
}

bool sp_spin_lock(struct sp_spinlock *lock)
{
	struct waiter waiter = { .timeout = atomic_timeout() };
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
		/* Pairs with the release in sp_release_lock(). */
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
		/* A full barrier: either an exclusive owner sees the flag, or we see the owner. */
		if (unlikely(xchg(flag, 1)))
			return HELD_HERE;
		/* Pairs with the release in sp_release_lock(). */
		if (likely(!smp_load_acquire(&lock->holder)))
			return TAKEN;
		WRITE_ONCE(*flag, 0);
		do {
			if (READ_ONCE(lock->holder) == this_cpu_id())
				return HELD_HERE;
			if (!keep_waiting(waiter))
				return TIMED_OUT;
		} while (READ_ONCE(lock->holder));
	}
}

static void release_taken(struct sp_invocation *invocation, const struct sp_lock_request *requests,
			  const struct sp_lock_request *failed)
{
	while (failed != requests)
		sp_release_lock(--failed);
	local_irq_restore(invocation->interrupt_state);
}

/* Takes all or none. On success interrupts stay off. */
static __always_inline enum outcome take_all(struct sp_invocation *invocation,
					     const struct sp_lock_request *requests, u64 timeout)
{
	struct waiter waiter = { .timeout = timeout };
	const struct sp_lock_request *request;

	local_irq_save(invocation->interrupt_state);
	for (request = requests; request->lock; request++) {
		enum outcome outcome = request->accumulates
					       ? take_accumulating(request->lock, &waiter)
					       : take_exclusive(request->lock, &waiter);

		if (outcome != TAKEN) {
			release_taken(invocation, requests, request);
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

/* Releases the locks that were taken before `failed`, and then retries with a timeout. */
static noinline bool take_slowpath(struct sp_context *c, const struct sp_lock_request *requests,
				   const struct sp_lock_request *failed)
{
	struct sp_invocation *invocation = sp_invocation_of(c);
	u64 timeout = c->may_sleep ? SLEEPER_TIMEOUT : atomic_timeout();

	release_taken(invocation, requests, failed);
	for (;;) {
		enum outcome outcome = take_all(invocation, requests, timeout);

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

/* The fast path. False, with nothing taken, if it would have to wait. */
static __always_inline bool take_at_once(const struct sp_lock_request *request)
{
	struct sp_lock *lock = request->lock;
	int *flag;

	if (!request->accumulates)
		return !lock->accumulators && !cmpxchg(&lock->holder, 0, this_cpu_id());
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
			return take_slowpath(c, requests, request);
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
