/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a callback once in each of the tasks that exist already, without their noticing. */
#ifndef SPILE_KERNEL_PROVIDERS_PRESENT_TASKS_H
#define SPILE_KERNEL_PROVIDERS_PRESENT_TASKS_H

#include "../provider.h"

/* `visit` runs in the task, perhaps under its run queue's lock or in an interrupt. */
int sp_present_tasks_prepare(void (*visit)(void));
int sp_present_tasks_arm(void);
/* `is_wanted` is called under RCU. */
void sp_present_tasks_visit(bool (*is_wanted)(struct task_struct *task));
/* The two calls below must go on until it returns. It may follow a failed arming. */
void sp_present_tasks_disarm(void);
void sp_present_tasks_release(void);

/* The caller's hooks pass on these events of the current task. The second is exit or exec. */
void sp_present_task_leaves_call(struct pt_regs *regs, long result);
void sp_present_task_ends(void);

#endif
