// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the lock on a process's memory areas from any context. */
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

#include "interrupt.h"
#include "invocation.h"
#include "mm_lock.h"

/* Unlocking can wake a task, which is not safe with interrupts off, so an irq_work does it. */
struct late_unlock {
	struct irq_work work;
	struct mm_struct *mm; /* locked; or RESERVED; or NULL */
	unsigned long moment; /* see is_going_in_circles() */
	unsigned long last_taken;
	unsigned int repeats;
};

#define HANDLER_PATIENCE (2 * HZ)
#define SHORTEST_PAUSE_US 10UL
#define LONGEST_PAUSE_US 1000UL
#define MOST_REPEATS 32
#define RESERVED ((struct mm_struct *)ERR_PTR(-EBUSY))

static void unlock_late(struct irq_work *work)
{
	struct late_unlock *late = container_of(work, struct late_unlock, work);

	mmap_read_unlock_non_owner(xchg(&late->mm, NULL));
}

static DEFINE_PER_CPU(struct late_unlock, late_unlocks);

void sp_wait_for_mm_unlocks(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu(late_unlocks, cpu).work);
}

/*
 * A probe on the interrupt that unlocks can take the lock again, and so raise the next such
 * interrupt. A pause breaks that chain when the task has not moved for many rounds.
 */
static bool is_going_in_circles(struct late_unlock *late)
{
	struct pt_regs *user = task_pt_regs(current);
	unsigned long moment = (unsigned long)current + current->nvcsw + current->nivcsw +
			       instruction_pointer(user) + user_stack_pointer(user);

	if (moment != late->moment || time_after(jiffies, late->last_taken + 2))
		late->repeats = 0;
	if (late->repeats == MOST_REPEATS)
		return true;
	late->repeats++;
	late->moment = moment;
	late->last_taken = jiffies;
	return false;
}

/* The lock is then held until interrupts are on again, for later look-ups too. */
static bool lock_with_interrupts_off(const struct sp_context *c, struct mm_struct *mm)
{
	struct late_unlock *late = this_cpu_ptr(&late_unlocks);
	struct mm_struct *held = cmpxchg(&late->mm, NULL, RESERVED);

	if (held == mm)
		rwsem_acquire_read(&mm->mmap_lock.dep_map, 0, 1, _RET_IP_);
	if (held)
		return held == mm;
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || !sp_cpu_takes_work() ||
	    (sp_is_atomic_context(c) && is_going_in_circles(late)) || !mmap_read_trylock(mm)) {
		WRITE_ONCE(late->mm, NULL);
		return false;
	}
	WRITE_ONCE(late->mm, mm);
	/* Not in an initializer: the loader does not relocate a module's per-CPU data. */
	late->work.func = unlock_late;
	irq_work_queue(&late->work);
	return true;
}

bool sp_wait_for_mm_lock(struct mm_struct *mm, unsigned long patience)
{
	const unsigned long deadline = jiffies + patience;
	unsigned long pause = SHORTEST_PAUSE_US;

	while (!mmap_read_trylock(mm)) {
		if (time_after(jiffies, deadline) || fatal_signal_pending(current))
			return false;
		usleep_range(pause, 2 * pause);
		pause = min(2 * pause, LONGEST_PAUSE_US);
	}
	return true;
}

bool sp_lock_mm(const struct sp_context *c, struct mm_struct *mm)
{
	if (c->may_sleep)
		return sp_wait_for_mm_lock(mm, HANDLER_PATIENCE);
	return irqs_disabled() ? lock_with_interrupts_off(c, mm) : mmap_read_trylock(mm);
}

void sp_unlock_mm(const struct sp_context *c, struct mm_struct *mm)
{
	if (c->may_sleep || !irqs_disabled())
		mmap_read_unlock(mm);
	else /* Lockdep sees it held for each look-up, and not in between. */
		rwsem_release(&mm->mmap_lock.dep_map, _RET_IP_);
}
