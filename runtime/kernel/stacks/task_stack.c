// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding other tasks, and their kernel stacks. RCU keeps a task and its stack from being freed. */
#include <linux/pid_namespace.h>

#include "task_stack.h"
#include "../tasks.h"

/* An address is a task's only if the kernel lists that task under the ID that it holds. */
static struct task_struct *validate_task(u64 address)
{
	struct task_struct *task = (struct task_struct *)(unsigned long)address;
	pid_t id;

	if (task == current)
		return task;
	if (!sp_read_kernel(&id, address + offsetof(struct task_struct, pid), sizeof(id)))
		return NULL;
	return sp_find_task(id) == task ? task : NULL;
}

static unsigned long switch_count(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static bool runs_elsewhere(const struct task_struct *task)
{
	/* Pairs with the scheduler's store, which follows the task's last use of its stack. */
	return task != current && smp_load_acquire(&task->on_cpu);
}

bool sp_task_snapshot_begin(struct sp_context *c, const char *function, u64 address,
			    struct sp_task_snapshot *snapshot)
{
	struct task_struct *task = validate_task(address);

	if (!task) {
		sp_fail(c, "%s: 0x%llx is not the address of a task", function, address);
		return false;
	}
	snapshot->task = task;
	snapshot->switches = switch_count(task);
	/* The count is read first, so that a switch after the next test changes it. */
	smp_rmb();
	snapshot->was_running = runs_elsewhere(task);
	sp_get_origin(task, &snapshot->origin);
	return true;
}

void sp_task_snapshot_check(const struct sp_task_snapshot *snapshot, struct sp_stack *stack)
{
	const struct task_struct *task = snapshot->task;

	/* The walk's reads come before these. */
	smp_rmb();
	if (task != current && (snapshot->was_running || runs_elsewhere(task) ||
				switch_count(task) != snapshot->switches)) {
		stack->depth = stack->missing = 0;
		stack->end = SP_STACK_TASK_RUNNING;
	}
}

struct sp_stack sp_snapshot_kernel_stack(struct sp_context *c,
					 const struct sp_task_snapshot *snapshot)
{
	return sp_kernel_stack_of(c, sp_snapshot_has_stack(snapshot) ? snapshot->task : NULL);
}

sp_string sp_task_backtrace(struct sp_context *c, sp_long task)
{
	struct sp_task_snapshot snapshot;
	struct sp_stack stack;
	bool is_task;

	if (task == (unsigned long)current && !sp_event_is_in_user_mode(sp_event_of(c)))
		return sp_backtrace(c);
	rcu_read_lock();
	is_task = sp_task_snapshot_begin(c, "task_backtrace", task, &snapshot);
	if (is_task) {
		stack = sp_snapshot_kernel_stack(c, &snapshot);
		sp_task_snapshot_check(&snapshot, &stack);
	}
	rcu_read_unlock();
	return is_task ? sp_intern_task_stack(c, stack, &snapshot.origin) : SP_EMPTY;
}
