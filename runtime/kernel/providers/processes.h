/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which processes a probe applies to. */
#ifndef SPILE_KERNEL_PROVIDERS_PROCESSES_H
#define SPILE_KERNEL_PROVIDERS_PROCESSES_H

#include <linux/mm_types.h>
#include <linux/sched/signal.h>
#include <linux/vmalloc.h>

#include "files.h"

/* A bit for every task ID there can be, all clear. vfree() frees it. NULL after reporting. */
static inline unsigned long *sp_task_bitmap_new(void)
{
	unsigned long *bitmap = vzalloc(BITS_TO_LONGS(PID_MAX_LIMIT) * sizeof(long));

	if (!bitmap)
		sp_report_error("there is not enough memory to keep track of tasks");
	return bitmap;
}

/*
 * The target set is the -c or -x process and its descendants. A start that succeeds needs a stop;
 * an open filter and sp_target_set_provider hold one each. Starting reports its own errors.
 */
int sp_target_set_start(void);
void sp_target_set_stop(void);
/* Any context. */
bool sp_target_set_has(const struct task_struct *task);

/* Whether `task` is the -c child, still running staprun's code. */
static inline bool sp_is_held_target(struct task_struct *task)
{
	return (task->group_leader->flags & PF_FORKNOEXEC) && sp_target_is_held() &&
	       task_tgid(task) == sp_target_process();
}

struct sp_process_filter {
	struct pid *pid;
	const struct sp_file *program;
	bool follows_target;
};

/* Reports its own errors. A filter starts as all zeros, and is closed even if this fails. */
int sp_process_filter_open(struct sp_process_filter *filter, const struct sp_process_choice *choice,
			   struct sp_file **files);
void sp_process_filter_close(struct sp_process_filter *filter);

/* A bit for each process in the target set; NULL if there is no target. */
extern unsigned long *sp_target_members;

bool sp_runs_program(struct mm_struct *mm, const struct sp_file *program);

/* Whether it chooses `task`, whose memory is `mm`. Any context. */
static __always_inline bool sp_process_filter_takes(const struct sp_process_filter *filter,
						    struct task_struct *task, struct mm_struct *mm)
{
	if (unlikely(filter->pid))
		return task_tgid(task) == filter->pid;
	if (sp_target_members && !test_bit(task->tgid, sp_target_members))
		return false;
	return !filter->program || sp_runs_program(mm, filter->program);
}

#endif
