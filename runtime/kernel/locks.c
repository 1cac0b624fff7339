// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Each global that handlers can race on has a lock. A handler takes all of its locks at once, in
 * one fixed order.
 *
 * A lock is a word that holds the number of the owning CPU, plus 1. The owner runs with interrupts
 * off and takes no kernel lock, so waits are short. Only an NMI, or a probe on code that a handler
 * calls, can find a lock that its own CPU holds; that event is skipped. The kernel's spinlocks
 * would not do, because they can be probed and their waiters cannot time out.
 *
 * The lock of a global that frequent handlers only add to, or only read, is a reader-writer lock.
 * They take the shared side by setting a per-CPU flag. Any other use takes the word, and then waits
 * for all the flags to clear. An array that is sharded by thread has a word for each shard.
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
/* In a longer turn of a waiter's loop, its own virtual CPU was not running. That does not count. */
#define LONGEST_TURN NSEC_PER_MSEC

enum outcome {
	TAKEN,
	TIMED_OUT,
	HELD_HERE,
};

struct waiter {
	s64 timeout;   /* what is left of it */
	u64 last_turn; /* 0 until it first waits */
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

	if (waiter->last_turn)
		waiter->timeout -= min_t(u64, now - waiter->last_turn, LONGEST_TURN);
	waiter->last_turn = now;
	cpu_relax();
	return waiter->timeout > 0;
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

void sp_collect_counter(struct sp_lock *lock)
{
	int cpu;

	if (!lock->counter)
		return;
	for_each_possible_cpu(cpu) {
		struct sp_lock_share *share = per_cpu_ptr(sp_lock_shares(lock), cpu);

		if (share->added) {
			*lock->counter += share->added;
			share->added = 0;
		}
	}
}

void sp_add_to_counter(struct sp_context *c, struct sp_lock *lock, sp_long amount)
{
	/* The exclusive owner has the total to itself too. */
	if (unlikely(!c->slot || READ_ONCE(lock->holder) == this_cpu_id()))
		*lock->counter += amount;
	else
		this_cpu_add(sp_lock_shares(lock)->added, amount);
}

static noinline enum outcome wait_for_sharers(struct sp_lock *lock, struct waiter *waiter)
{
	int cpu;

	if (READ_ONCE(this_cpu_ptr(sp_lock_shares(lock))->is_held))
		return HELD_HERE;
	for_each_possible_cpu(cpu)
		/* Pairs with the release in sp_release_word(). */
		while (smp_load_acquire(&per_cpu_ptr(sp_lock_shares(lock), cpu)->is_held))
			if (!keep_waiting(waiter))
				return TIMED_OUT;
	sp_collect_counter(lock);
	return TAKEN;
}

static __always_inline enum outcome take_exclusive(const struct sp_context *c,
						   const struct sp_lock_request *request,
						   struct waiter *waiter)
{
	struct sp_lock *lock = request->lock;
	enum outcome outcome = take_word(sp_lock_word(c, request), waiter);

	if (outcome != TAKEN || !lock->per_cpu)
		return outcome;
	outcome = wait_for_sharers(lock, waiter);
	if (outcome != TAKEN)
		WRITE_ONCE(lock->holder, 0);
	return outcome;
}

static __always_inline enum outcome take_shared(const struct sp_context *c,
						const struct sp_lock_request *request,
						struct waiter *waiter)
{
	struct sp_lock *lock = request->lock;
	int *flag = sp_lock_word(c, request);

	for (;;) {
		/* A full barrier: either an exclusive owner sees the flag, or we see the owner. */
		if (unlikely(xchg(flag, 1)))
			return HELD_HERE;
		/* Pairs with the release in sp_release_word(). */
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

void sp_release_requests(const struct sp_context *c, const struct sp_lock_request *requests)
{
	do
		sp_release_word(sp_lock_word(c, requests));
	while ((++requests)->lock);
}

static void release_taken(struct sp_invocation *invocation, const struct sp_lock_request *requests,
			  const struct sp_lock_request *failed)
{
	while (failed != requests)
		sp_release_word(sp_lock_word(&invocation->context, --failed));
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
		enum outcome outcome =
			request->mode == SP_LOCK_SHARED
				? take_shared(&invocation->context, request, &waiter)
				: take_exclusive(&invocation->context, request, &waiter);

		if (outcome != TAKEN) {
			release_taken(invocation, requests, request);
			return outcome;
		}
	}
	return TAKEN;
}

static __always_inline void note_taken(struct sp_context *c, const struct sp_lock_request *requests,
				       int *first_word)
{
	sp_invocation_of(c)->first_word = first_word;
	sp_invocation_of(c)->locks = requests;
	c->may_sleep = false;
	c->locked = true;
	c->dirty |= SP_DIRTY_CONTEXT;
}

/* Releases the locks that were taken before `failed`, and then retries with a timeout. */
static noinline bool take_slowpath(struct sp_context *c, const struct sp_lock_request *requests,
				   const struct sp_lock_request *failed)
{
	struct sp_invocation *invocation = sp_invocation_of(c);
	u64 timeout = c->may_sleep ? SLEEPER_TIMEOUT : atomic_timeout();

	release_taken(invocation, requests, failed);
	sp_note_long_run(invocation);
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
	note_taken(c, requests, sp_lock_word(c, requests));
	return true;
}

/* The fast path. Gives the request's word; or NULL, with nothing taken, if it would have to wait.
 */
static __always_inline int *take_at_once(const struct sp_context *c,
					 const struct sp_lock_request *request)
{
	struct sp_lock *lock = request->lock;
	int *word = sp_lock_word(c, request);

	if (request->mode != SP_LOCK_SHARED)
		return likely(!lock->per_cpu && !cmpxchg(word, 0, this_cpu_id())) ? word : NULL;
	/* Ordered as in take_shared(). */
	if (unlikely(xchg(word, 1)))
		return NULL;
	if (likely(!smp_load_acquire(&lock->holder)))
		return word;
	WRITE_ONCE(*word, 0);
	return NULL;
}

static noinline bool take_the_rest(struct sp_context *c, const struct sp_lock_request *requests,
				   int *first_word)
{
	for (const struct sp_lock_request *request = requests + 1; request->lock; request++)
		if (unlikely(!take_at_once(c, request)))
			return take_slowpath(c, requests, request);
	note_taken(c, requests, first_word);
	return true;
}

bool sp_take_locks(struct sp_context *c, const struct sp_lock_request *requests)
{
	int *first_word;

	local_irq_save(sp_invocation_of(c)->interrupt_state);
	c->shard_tid = current->pid;
	first_word = take_at_once(c, requests);
	if (unlikely(!first_word))
		return take_slowpath(c, requests, requests);
	if (requests[1].lock)
		return take_the_rest(c, requests, first_word);
	note_taken(c, requests, first_word);
	return true;
}

int sp_locks_create(void)
{
	struct sp_lock *const *lock;

	for (lock = sp_script.shared_locks; lock && *lock; lock++) {
		(*lock)->per_cpu = (void *)(unsigned long)alloc_percpu(struct sp_lock_share);
		if (!(*lock)->per_cpu)
			return -ENOMEM;
	}
	return 0;
}

void sp_locks_destroy(void)
{
	struct sp_lock *const *lock;

	for (lock = sp_script.shared_locks; lock && *lock; lock++)
		free_percpu(sp_lock_shares(*lock));
}
