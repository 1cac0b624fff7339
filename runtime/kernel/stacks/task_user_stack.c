// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * User stacks of other tasks. A handler that may sleep pins the task and its mm, so that it can
 * read VMAs and wait for tables. No other can, since dropping a reference may sleep: it relies on
 * RCU and on the VMA cache, and reads the mm as memory that may have been freed.
 */
#include <linux/sched/mm.h>
#include <linux/sched/task_stack.h>

#include "task_memory.h"
#include "task_stack.h"
#include "../contexts.h"

#define FETCH_FIELD(to, mm, field) sp_read_kernel(&(to), (unsigned long)&(mm)->field, sizeof(to))

/* False if the task has no user stack. See sp_user_registers() for the same rules. */
static noinline bool describe_task(const struct sp_task_snapshot *snapshot,
				   struct sp_other_task *other)
{
	struct task_struct *task = snapshot->task;
	const struct mm_struct *mm = READ_ONCE(task->mm);
	unsigned long end_code;
	mm_context_t context;

	if (!mm || (task->flags & (PF_KTHREAD | PF_IO_WORKER)) || !sp_snapshot_has_stack(snapshot))
		return false;
	if (!sp_read_kernel(&other->regs, (unsigned long)task_pt_regs(task), sizeof(other->regs)) ||
	    !FETCH_FIELD(other->page_table, mm, pgd) || !FETCH_FIELD(context, mm, context) ||
	    !FETCH_FIELD(end_code, mm, end_code))
		return false;
	other->space = (struct sp_address_space){ .id = sp_address_space_id(&context),
						  .process = task_tgid(task) };
	other->thread_pointer = sp_thread_pointer(task);
	other->read = sp_read_by_page_tables;
	return other->space.process && (end_code || !task->in_execve) && user_mode(&other->regs) &&
	       user_stack_pointer(&other->regs);
}

/* Leaves the RCU read section for the walk, and enters it again. */
static struct sp_stack walk_pinned(struct sp_context *c, struct task_struct *task,
				   struct sp_other_task *other)
{
	struct sp_stack stack;

	get_pid(other->space.process);
	other->space.mm = get_task_mm(task);
	rcu_read_unlock();
	stack = sp_user_stack_of(c, other);
	if (other->space.mm)
		mmput(other->space.mm);
	put_pid(other->space.process);
	rcu_read_lock();
	return stack;
}

static sp_string backtrace_of(struct sp_context *c, const char *function, u64 address,
			      bool with_kernel)
{
	struct sp_stack kernel, stack = { .end = SP_UNWIND_COMPLETE };
	struct sp_task_snapshot snapshot;
	struct sp_other_task other;
	const bool pins = c->may_sleep;

	rcu_read_lock();
	if (!sp_task_snapshot_begin(c, function, address, &snapshot)) {
		rcu_read_unlock();
		return SP_EMPTY;
	}
	if (pins)
		get_task_struct(snapshot.task);
	if (with_kernel)
		kernel = sp_snapshot_kernel_stack(c, &snapshot);
	if (describe_task(&snapshot, &other))
		stack = pins ? walk_pinned(c, snapshot.task, &other) : sp_user_stack_of(c, &other);
	if (with_kernel)
		stack = sp_join_stacks(kernel, stack);
	sp_task_snapshot_check(&snapshot, &stack);
	rcu_read_unlock();
	if (pins)
		put_task_struct(snapshot.task);
	return sp_intern_task_stack(c, stack, &snapshot.origin);
}

/* In begin and end, the current task is staprun, in a system call like any other blocked task. */
static bool is_probed_task(const struct sp_context *c, sp_long task)
{
	return task == (unsigned long)current && !sp_is_session_context(c);
}

sp_string sp_task_ubacktrace(struct sp_context *c, sp_long task)
{
	return is_probed_task(c, task) ? sp_ubacktrace(c)
				       : backtrace_of(c, "task_ubacktrace", task, false);
}

sp_string sp_task_full_backtrace(struct sp_context *c, sp_long task)
{
	return is_probed_task(c, task) ? sp_full_backtrace(c)
				       : backtrace_of(c, "task_full_backtrace", task, true);
}
