// SPDX-License-Identifier: GPL-2.0-or-later
/* The -c or -x process and its descendants, for scripts. */
#include "../targets.h"
#include "../provider.h"
#include "../tasks.h"

#include <spile/format.h>

sp_long sp_target_set_pid(struct sp_context *c, sp_long pid)
{
	struct task_struct *task;
	bool is_member;

	rcu_read_lock();
	/* An exiting task may already be unhashed from its PID. */
	task = pid == task_tgid_nr(current) ? current : sp_find_task(pid);
	is_member = task && sp_target_set_has(task);
	rcu_read_unlock();
	return is_member;
}

/* The member with the next higher PID, or 0. Sets *parent to its parent's. */
static pid_t next_member(pid_t pid, pid_t *parent)
{
	struct pid *next;

	rcu_read_lock();
	while ((next = find_ge_pid(pid + 1, &init_pid_ns))) {
		struct task_struct *process = pid_task(next, PIDTYPE_TGID);

		pid = pid_nr(next);
		if (process && sp_target_set_has(process)) {
			*parent = task_ppid_nr(process);
			break;
		}
	}
	rcu_read_unlock();
	return next ? pid : 0;
}

void sp_target_set_report(struct sp_context *c)
{
	pid_t pid = 0, parent = 0;

	sp_print(c, SP_TEXT("target set:\n"));
	while (sp_step(c, 1) && (pid = next_member(pid, &parent)))
		sp_printf(c, "%d begat %d\n", SP_VALUES({ .number = parent }, { .number = pid }));
}
