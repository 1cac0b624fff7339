// SPDX-License-Identifier: GPL-2.0-or-later
/* Iteration over tasks goes by ID, not along the kernel's lists, so tasks may exit meanwhile. */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "../provider.h"

/* What one step costs, for sp_pace(). */
#define STEP_COST 8

sp_long sp_tid_after(struct sp_context *c, sp_long after, sp_long process)
{
	bool found = false;
	int id = clamp_t(sp_long, after, 0, PID_MAX_LIMIT);

	while (!found && !sp_stopped(c)) {
		struct task_struct *task;
		struct pid *pid;

		id++;
		rcu_read_lock();
		pid = idr_get_next(&init_pid_ns.idr, &id);
		task = pid_task(pid, PIDTYPE_PID);
		found = task && (process < 0 || task->tgid == process);
		rcu_read_unlock();
		if (!pid)
			break;
		sp_pace(c, STEP_COST);
	}
	return found ? id : 0;
}
