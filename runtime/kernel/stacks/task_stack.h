/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stacks of tasks other than the current one. The task is neither stopped nor woken. It may start
 * to run during the walk, so every read of its state tolerates garbage, and the result is discarded
 * if the task has run.
 */
#ifndef SPILE_KERNEL_STACKS_TASK_STACK_H
#define SPILE_KERNEL_STACKS_TASK_STACK_H

#include "capture.h"

struct sp_task_snapshot {
	struct task_struct *task;
	struct sp_origin origin;
	unsigned long switches;
	bool was_running;
};

/*
 * `address` comes from the script. If it is no task's, this raises an error that names `function`,
 * and returns false. The caller holds the RCU read lock.
 */
bool sp_task_snapshot_begin(struct sp_context *c, const char *function, u64 address,
			    struct sp_task_snapshot *snapshot);
/* Empties `stack` and marks it as truncated if the task has run since. It must still be pinned. */
void sp_task_snapshot_check(const struct sp_task_snapshot *snapshot, struct sp_stack *stack);

/* Whether the task's kernel stack can be read. The caller holds the RCU read lock. */
static inline bool sp_snapshot_has_stack(const struct sp_task_snapshot *snapshot)
{
	return !snapshot->was_running && refcount_read(&snapshot->task->stack_refcount);
}

/* The kernel stack, in the context's buffer. The caller holds the RCU read lock. */
struct sp_stack sp_snapshot_kernel_stack(struct sp_context *c,
					 const struct sp_task_snapshot *snapshot);

#endif
