// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the mmap lock for reading, from any context. */
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

#include "interrupt.h"
#include "invocation.h"
#include "mm_lock.h"

/*
 * Unlocking can wake a task, which is not safe with interrupts off, so an irq_work does it. There
 * is one for each CPU, and cmpxchg on `mm` guards it against NMIs.
 *
 * Under PREEMPT_RT, unlocking enables interrupts and so cannot be done by a hard irq_work. A
 * threaded one would block writers for an unbounded time. The lock is not taken there.
 */
struct deferred_unlock {
	struct irq_work work;
	struct mm_struct *mm;	  /* locked; or RESERVED; or NULL */
	unsigned long task_state; /* a digest; see is_livelocked() */
	unsigned long last_taken;
	unsigned int repeats;
};

#define HANDLER_TIMEOUT (2 * HZ)
#define MIN_PAUSE_US 10UL
#define MAX_PAUSE_US 1000UL
#define MAX_REPEATS 32
#define RESERVED ((struct mm_struct *)ERR_PTR(-EBUSY))

static void run_deferred_unlock(struct irq_work *work)
{
	struct deferred_unlock *deferred = container_of(work, struct deferred_unlock, work);

	mmap_read_unlock_non_owner(xchg(&deferred->mm, NULL));
}

static struct deferred_unlock __percpu *deferred_unlocks __read_mostly;

int sp_mm_lock_create(void)
{
	int cpu;

	deferred_unlocks = alloc_percpu(struct deferred_unlock);
	if (!deferred_unlocks)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu_ptr(deferred_unlocks, cpu)->work, run_deferred_unlock);
	return 0;
}

void sp_mm_lock_destroy(void)
{
	int cpu;

	if (!deferred_unlocks)
		return;
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(deferred_unlocks, cpu)->work);
	free_percpu(deferred_unlocks);
}

/*
 * A probe in the irq_work's interrupt can take the lock again, and so raise the next interrupt
 * without end. If the task has made no progress for many rounds, refuse the lock for a few ticks.
 */
static bool is_livelocked(struct deferred_unlock *deferred)
{
	struct pt_regs *user = task_pt_regs(current);
	unsigned long task_state = (unsigned long)current + current->nvcsw + current->nivcsw +
				   instruction_pointer(user) + user_stack_pointer(user);

	if (task_state != deferred->task_state || time_after(jiffies, deferred->last_taken + 2))
		deferred->repeats = 0;
	if (deferred->repeats == MAX_REPEATS)
		return true;
	deferred->repeats++;
	deferred->task_state = task_state;
	deferred->last_taken = jiffies;
	return false;
}

/* The lock stays held until interrupts are enabled again, and serves later lookups meanwhile. */
static bool lock_with_interrupts_off(const struct sp_context *c, struct mm_struct *mm)
{
	struct deferred_unlock *deferred = this_cpu_ptr(deferred_unlocks);
	struct mm_struct *held = cmpxchg(&deferred->mm, NULL, RESERVED);

	if (held == mm)
		rwsem_acquire_read(&mm->mmap_lock.dep_map, 0, 1, _RET_IP_);
	if (held)
		return held == mm;
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || !sp_cpu_takes_work() ||
	    (sp_is_atomic_context(c) && is_livelocked(deferred)) || !mmap_read_trylock(mm)) {
		WRITE_ONCE(deferred->mm, NULL);
		return false;
	}
	WRITE_ONCE(deferred->mm, mm);
	irq_work_queue(&deferred->work);
	return true;
}

bool sp_wait_for_mm_lock(struct mm_struct *mm, unsigned long timeout)
{
	const unsigned long deadline = jiffies + timeout;
	unsigned long pause = MIN_PAUSE_US;

	while (!mmap_read_trylock(mm)) {
		if (time_after(jiffies, deadline) || fatal_signal_pending(current))
			return false;
		usleep_range(pause, 2 * pause);
		pause = min(2 * pause, MAX_PAUSE_US);
	}
	return true;
}

bool sp_lock_mm(const struct sp_context *c, struct mm_struct *mm)
{
	if (c->may_sleep)
		return sp_wait_for_mm_lock(mm, HANDLER_TIMEOUT);
	return irqs_disabled() ? lock_with_interrupts_off(c, mm) : mmap_read_trylock(mm);
}

void sp_unlock_mm(const struct sp_context *c, struct mm_struct *mm)
{
	if (c->may_sleep || !irqs_disabled())
		mmap_read_unlock(mm);
	else /* Lockdep sees it held for each lookup, and not in between. */
		rwsem_release(&mm->mmap_lock.dep_map, _RET_IP_);
}
