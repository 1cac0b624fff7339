// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The target set is a bit for each process ID, which every fork writes anew. So it keeps orphans,
 * forgets an ID that is used again, and needs no lock.
 */
#include <linux/pid.h>
#include <linux/rcupdate.h>
#include <trace/events/sched.h>

#include "hook.h"
#include "targets.h"

unsigned long *sp_target_members __read_mostly;
static unsigned int users;

bool sp_target_set_has_id(pid_t process)
{
	return sp_target_members && test_bit(process, sp_target_members);
}

static void on_fork(void *hook, struct task_struct *parent, struct task_struct *child)
{
	if (!thread_group_leader(child))
		return;
	/* In this order, a bit that add_present_members() sets meanwhile is not lost. */
	clear_bit(child->tgid, sp_target_members);
	smp_mb__after_atomic();
	if (test_bit(parent->tgid, sp_target_members))
		set_bit(child->tgid, sp_target_members);
}

static struct sp_hook hooks[] = { SP_HOOK(sched_process_fork, on_fork), {} };

/* The list of processes is in order of birth, so a parent is seen before its children. */
static void add_present_members(void)
{
	struct task_struct *process;

	rcu_read_lock();
	for_each_process(process) {
		if (task_tgid(process) == sp_target_process() ||
		    sp_target_set_has(rcu_dereference(process->real_parent))) {
			set_bit(process->tgid, sp_target_members);
			smp_mb__after_atomic();
		}
	}
	rcu_read_unlock();
}

void sp_target_set_stop(void)
{
	if (--users)
		return;
	sp_hooks_detach(hooks);
	vfree(sp_target_members);
	sp_target_members = NULL;
}

int sp_target_set_start(void)
{
	int error;

	if (users++ || !sp_target_process())
		return 0;
	sp_target_members = sp_task_bitmap_new();
	error = sp_target_members ? sp_hooks_attach(hooks) : -ENOMEM;
	if (error)
		sp_target_set_stop();
	else
		add_present_members();
	return error;
}

static int prepare(const struct sp_probe_group *group)
{
	return sp_target_set_start();
}

static void release(const struct sp_probe_group *group)
{
	sp_target_set_stop();
}

/* For tapset functions that call sp_target_set_has(). */
const struct sp_provider sp_target_set_provider = { .prepare = prepare, .release = release };
