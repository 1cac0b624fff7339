// SPDX-License-Identifier: GPL-2.0-or-later
#include <linux/pid.h>
#include <linux/sched.h>

#include "run_state.h"

/* Each is the parent of the one before. */
enum staprun_process {
	WORKER,
	SUPERVISOR,
	FRONT_END, /* or the program that relays the output to it, such as sshd */
	STAPRUN_PROCESSES,
};

bool sp_events_enabled __read_mostly;

static bool frontend_is_local;
static pid_t staprun_pids[STAPRUN_PROCESSES];

void sp_note_local_frontend(void)
{
	WRITE_ONCE(frontend_is_local, true);
}

bool sp_task_is_staprun(const struct task_struct *task)
{
	bool is_parser;

	for (int i = 0; i < STAPRUN_PROCESSES; i++)
		if (task->tgid == staprun_pids[i])
			return true;
	rcu_read_lock();
	is_parser = READ_ONCE(frontend_is_local) &&
		    rcu_dereference(task->real_parent)->tgid == staprun_pids[FRONT_END];
	rcu_read_unlock();
	return is_parser;
}

sp_long sp_stp_pid(struct sp_context *c)
{
	return staprun_pids[WORKER];
}

void sp_run_state_init(void)
{
	const struct task_struct *task = current;

	rcu_read_lock();
	for (int i = 0; i < STAPRUN_PROCESSES; i++) {
		staprun_pids[i] = task->tgid;
		task = rcu_dereference(task->real_parent);
	}
	rcu_read_unlock();
}
