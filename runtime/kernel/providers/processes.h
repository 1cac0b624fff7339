/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which processes a probe applies to. */
#ifndef SPILE_KERNEL_PROVIDERS_PROCESSES_H
#define SPILE_KERNEL_PROVIDERS_PROCESSES_H

#include <linux/mm_types.h>

#include "files.h"
#include "../targets.h"

struct sp_process_filter {
	struct pid *pid;
	const struct sp_file *program;
	bool follows_target;
};

/* Reports its own errors. A filter starts as all zeros, and is closed even if this fails. */
int sp_process_filter_open(struct sp_process_filter *filter, const struct sp_process_choice *choice,
			   struct sp_file **files);
void sp_process_filter_close(struct sp_process_filter *filter);

bool sp_runs_program(struct mm_struct *mm, const struct sp_file *program);

/* Whether it chooses `task`, whose memory is `mm`. Any context. */
static __always_inline bool sp_process_filter_takes(const struct sp_process_filter *filter,
						    struct task_struct *task, struct mm_struct *mm)
{
	if (unlikely(filter->pid))
		return task_tgid(task) == filter->pid;
	if (!sp_is_in_scope(task))
		return false;
	return !filter->program || sp_runs_program(mm, filter->program);
}

#endif
