/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up a task by a thread ID from the script. */
#ifndef SPILE_KERNEL_TASKS_H
#define SPILE_KERNEL_TASKS_H

#include <linux/pid_namespace.h>

#include "provider.h"

/* Under rcu_read_lock(). NULL if there is none. */
static inline struct task_struct *sp_find_task(sp_long tid)
{
	if (tid <= 0 || tid > PID_MAX_LIMIT)
		return NULL;
	return pid_task(find_pid_ns(tid, &init_pid_ns), PIDTYPE_PID);
}

#endif
