// SPDX-License-Identifier: GPL-2.0-or-later
/* The current task's IDs and credentials, and lookup by PID, in the initial namespaces. */
#include <linux/cred.h>
#include <linux/pid_namespace.h>
#include <linux/rcupdate.h>
#include <linux/user_namespace.h>

#include "../provider.h"
#include "../tasks.h"
#include "../../core/writer.h"

sp_long sp_task_current(struct sp_context *c)
{
	return (unsigned long)current;
}

sp_long sp_uid(struct sp_context *c)
{
	return __kuid_val(current_uid());
}

sp_long sp_euid(struct sp_context *c)
{
	return __kuid_val(current_euid());
}

sp_long sp_gid(struct sp_context *c)
{
	return __kgid_val(current_gid());
}

sp_long sp_egid(struct sp_context *c)
{
	return __kgid_val(current_egid());
}

sp_long sp_ppid(struct sp_context *c)
{
	return task_ppid_nr(current);
}

sp_long sp_pgrp(struct sp_context *c)
{
	return task_pgrp_nr_ns(current, &init_pid_ns);
}

sp_long sp_sid(struct sp_context *c)
{
	return task_session_nr_ns(current, &init_pid_ns);
}

sp_long sp_pid2task(struct sp_context *c, sp_long tid)
{
	struct task_struct *task;

	rcu_read_lock();
	task = sp_find_task(tid);
	rcu_read_unlock();
	return (unsigned long)task;
}

sp_string sp_pid2execname(struct sp_context *c, sp_long tid)
{
	struct sp_writer writer = sp_start_string(c);
	struct task_struct *task;

	rcu_read_lock();
	task = sp_find_task(tid);
	if (task) {
		char name[TASK_COMM_LEN];

		memcpy(name, task->comm, sizeof(name));
		sp_put(&writer, name, strnlen(name, sizeof(name)));
	}
	rcu_read_unlock();
	return sp_finish_string(&writer);
}
