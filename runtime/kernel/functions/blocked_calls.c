// SPDX-License-Identifier: GPL-2.0-or-later
/* The system call that another thread sleeps in, as /proc/PID/syscall gives it. */
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>

#include "../tasks.h"
#include "../arch/syscalls.h"
#include "../compat.h"

static unsigned long switch_count(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static bool is_blocked(const struct task_struct *task)
{
	return !task_is_running(task) && !READ_ONCE(task->on_cpu) && READ_ONCE(task->mm) &&
	       !(task->flags & (PF_KTHREAD | PF_IO_WORKER));
}

/* The thread's stack is not pinned, so it is read as memory that may have been freed. */
static enum sp_syscall_row read_call(struct task_struct *task, unsigned long *arguments)
{
	const unsigned long switches = switch_count(task);
	struct pt_regs regs;

	/* The count is read before the registers, and again after them. */
	smp_rmb();
	/* sp_syscall_row_of() uses the numbers of the current task's architecture. */
	if (!is_blocked(task) || syscall_get_arch(task) != syscall_get_arch(current) ||
	    !sp_read_kernel(&regs, (unsigned long)task_pt_regs(task), sizeof(regs)))
		return SP_SYSCALL_UNKNOWN;
	smp_rmb(); /* see above */
	if (!is_blocked(task) || switch_count(task) != switches || syscall_get_nr(task, &regs) < 0)
		return SP_SYSCALL_UNKNOWN;
	syscall_get_arguments(task, &regs, arguments);
	return sp_syscall_row_of(syscall_get_nr(task, &regs));
}

static enum sp_syscall_row blocked_call(sp_long tid, unsigned long *arguments)
{
	enum sp_syscall_row row = SP_SYSCALL_UNKNOWN;
	struct task_struct *task;

	rcu_read_lock();
	task = sp_find_task(tid);
	if (task)
		row = read_call(task, arguments);
	rcu_read_unlock();
	return row;
}

sp_string sp_tid_syscall(struct sp_context *c, sp_long tid)
{
	unsigned long arguments[SP_SYSCALL_ARGUMENTS];
	const enum sp_syscall_row row = blocked_call(tid, arguments);

	return row ? SP_BYTES(sp_syscalls[row].name, strlen(sp_syscalls[row].name)) : SP_EMPTY;
}

sp_long sp_tid_syscall_arg(struct sp_context *c, sp_long tid, sp_long n)
{
	unsigned long arguments[SP_SYSCALL_ARGUMENTS];

	if (n < 1 || n > SP_SYSCALL_ARGUMENTS) {
		sp_fail(c, "tid_syscall_arg: there is no argument %lld; they count from 1 to 6", n);
		return 0;
	}
	return blocked_call(tid, arguments) ? arguments[n - 1] : 0;
}
