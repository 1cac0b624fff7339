// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A signal, or TIF_NOTIFY_SIGNAL, would cut a blocked system call short. So a sleeping task is only
 * woken. The kernel's wait loops allow for that: the task finds nothing to do and sleeps again, and
 * it is visited at that context switch. A task that stays on its CPU is visited by an IPI.
 *
 * The bitmaps are by thread ID. The starting task sets bits, and each task clears only its own.
 */
#include <linux/delay.h>
#include <linux/smp.h>
#include <linux/workqueue.h>
#include <trace/events/sched.h>
#include <asm/irq_regs.h>
#include <asm/syscall.h>

#include "present_tasks.h"
#include "../compat.h"
#include "../hook.h"
#include "../targets.h"

#define LONGEST_SETTLING (5 * HZ)

static void (*visit_current)(void);
static unsigned long *is_awaited;
static unsigned long *was_woken; /* and has not left its system call since */

static void visit_once(void)
{
	if (unlikely(test_bit(current->pid, is_awaited)) &&
	    test_and_clear_bit(current->pid, is_awaited))
		visit_current();
}

static bool take_wake_up(void)
{
	return unlikely(test_bit(current->pid, was_woken)) &&
	       test_and_clear_bit(current->pid, was_woken);
}

static void on_switch(void *hook, bool is_preempted, struct task_struct *previous,
		      struct task_struct *next SP_SCHED_SWITCH_EXTRA)
{
	visit_once();
}

void sp_present_task_leaves_call(struct pt_regs *regs, long result)
{
	visit_once();
	/* sigtimedwait() has no wait loop, and takes any wake-up for a signal. Restart it. */
	if (take_wake_up() && result == -EINTR && !signal_pending(current)) {
		syscall_set_return_value(current, regs, -ERESTARTNOHAND, 0);
		set_thread_flag(TIF_SIGPENDING);
	}
}

void sp_present_task_ends(void)
{
	visit_once();
	take_wake_up();
}

static void on_interrupt(void *unused)
{
	struct pt_regs *regs = get_irq_regs();

	if (regs && user_mode(regs))
		visit_once();
}

static bool some_task_is(const unsigned long *bitmap, char state)
{
	struct task_struct *process, *task;
	bool found = false;

	rcu_read_lock();
	for_each_process_thread(process, task)
		found |= test_bit(task->pid, bitmap) && task_state_to_char(task) == state;
	rcu_read_unlock();
	return found;
}

static void interrupt_running_tasks(struct work_struct *work)
{
	if (!some_task_is(is_awaited, 'R'))
		return;
	smp_call_function(on_interrupt, NULL, true);
	schedule_delayed_work(to_delayed_work(work), 1);
}

static DECLARE_DELAYED_WORK(interrupting, interrupt_running_tasks);

void sp_present_tasks_visit(bool (*is_wanted)(struct task_struct *task))
{
	struct task_struct *process, *task;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (task == current || !is_wanted(task))
			continue;
		set_bit(task->pid, is_awaited);
		/* A task that goes to sleep after this sees the bit as it does so. */
		smp_mb__after_atomic();
		if (task_state_to_char(task) != 'S')
			continue;
		set_bit(task->pid, was_woken);
		wake_up_process(task);
	}
	rcu_read_unlock();
	schedule_delayed_work(&interrupting, 0);
}

static struct sp_hook hooks[] = { SP_HOOK(sched_switch, on_switch), {} };

int sp_present_tasks_prepare(void (*visit)(void))
{
	visit_current = visit;
	is_awaited = sp_task_bitmap_new();
	was_woken = is_awaited ? sp_task_bitmap_new() : NULL;
	return was_woken ? 0 : -ENOMEM;
}

int sp_present_tasks_arm(void)
{
	return sp_hooks_attach(hooks);
}

void sp_present_tasks_disarm(void)
{
	const unsigned long deadline = jiffies + LONGEST_SETTLING;

	cancel_delayed_work_sync(&interrupting);
	/* A woken task that has not run yet may still need its system call restarted. */
	while (was_woken && some_task_is(was_woken, 'R') && time_before(jiffies, deadline))
		msleep(1);
	sp_hooks_detach(hooks);
}

void sp_present_tasks_release(void)
{
	vfree(is_awaited);
	vfree(was_woken);
}
