/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The target set: the processes that are traced. */
#ifndef SPILE_KERNEL_TARGETS_H
#define SPILE_KERNEL_TARGETS_H

#include <linux/sched/signal.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "provider.h"

/* A bit for every task ID there can be, all clear. vfree() frees it. NULL after reporting. */
static inline unsigned long *sp_task_bitmap_new(void)
{
	unsigned long *bitmap = vzalloc(BITS_TO_LONGS(PID_MAX_LIMIT) * sizeof(long));

	if (!bitmap)
		sp_report_error("there is not enough memory to keep track of tasks");
	return bitmap;
}

/*
 * The target set is the chosen processes and their descendants, or else all that are in the chosen
 * cgroups. A start that succeeds needs a stop; an open filter and sp_target_set_provider hold one
 * each. Starting reports its own errors.
 */
int sp_target_set_start(void);
void sp_target_set_stop(void);
/*
 * Has `work` queued when a process joins the set with code that it has mapped already. NULL ends
 * that, and then the work can be cancelled.
 */
void sp_target_set_notify(struct work_struct *work);
/* Any context. */
bool sp_target_set_has_id(pid_t process);

static inline bool sp_target_set_has(const struct task_struct *task)
{
	return sp_target_set_has_id(task->tgid);
}

/* Whether `task` is the -c child, still running staprun's code. */
static inline bool sp_is_stopped_target(struct task_struct *task)
{
	return (task->group_leader->flags & PF_FORKNOEXEC) && sp_target_is_stopped() &&
	       task_tgid(task) == sp_target_process();
}

/* A bit for each process in the target set; NULL if there is no target. */
extern unsigned long *sp_target_members;

/* Whether the task is in the target set, or there is no target. */
static __always_inline bool sp_is_in_scope(const struct task_struct *task)
{
	return !sp_target_members || test_bit(task->tgid, sp_target_members);
}

#endif
