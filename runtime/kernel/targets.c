// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The target set is a bit for each process ID, which every fork writes anew. So it keeps orphans,
 * forgets an ID that is used again, and needs no lock.
 */
#include <linux/cgroup.h>
#include <linux/pid.h>
#include <linux/rcupdate.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "hook.h"
#include "target_choice.h"
#include "targets.h"

unsigned long *sp_target_members __read_mostly;
static unsigned int users;
static struct work_struct __rcu *join_work;
static bool has_announced;

bool sp_target_set_has_id(pid_t process)
{
	return sp_target_members && test_bit(process, sp_target_members);
}

void sp_target_set_notify(struct work_struct *work)
{
	rcu_assign_pointer(join_work, work);
	/* Pairs with announce_join(): one of the two queues the work for a join during arming. */
	smp_mb();
	if (work && READ_ONCE(has_announced))
		queue_work(system_unbound_wq, work);
	if (!work && sp_targets.kind != SP_TARGET_PID)
		synchronize_rcu();
}

static void announce_join(void)
{
	struct work_struct *work;

	smp_store_mb(has_announced, true);
	rcu_read_lock();
	work = rcu_dereference(join_work);
	if (work)
		queue_work(system_unbound_wq, work);
	rcu_read_unlock();
}

/* Returns whether it has joined the set. It repeats if the process is moved meanwhile. */
static bool follow_cgroup(struct task_struct *task)
{
	const bool was_member = sp_target_set_has(task);
	bool is_member;

	do {
		is_member = sp_is_chosen(task);
		assign_bit(task->tgid, sp_target_members, is_member);
		smp_mb__after_atomic();
	} while (is_member != sp_is_chosen(task));
	return is_member && !was_member;
}

static void on_fork(void *hook, struct task_struct *parent, struct task_struct *child)
{
	if (!thread_group_leader(child))
		return;
	/* In this order, a bit that add_present_members() sets meanwhile is not lost. */
	clear_bit(child->tgid, sp_target_members);
	smp_mb__after_atomic();
	if (sp_targets_are_cgroups()) {
		/* CLONE_INTO_CGROUP */
		if (follow_cgroup(child) && !sp_target_set_has(parent))
			announce_join();
	} else if (sp_target_set_has(parent)) {
		set_bit(child->tgid, sp_target_members);
	}
}

/* exec renames a process before it maps the new program. */
static void on_rename(void *hook, struct task_struct *task, const char *comm)
{
	if (thread_group_leader(task) && sp_is_chosen_name(comm) &&
	    !test_and_set_bit(task->tgid, sp_target_members) && !task->in_execve)
		announce_join();
}

static struct sp_hook pid_hooks[] = { SP_HOOK(sched_process_fork, on_fork), {} };

static struct sp_hook comm_hooks[] = {
	SP_HOOK(sched_process_fork, on_fork),
	SP_HOOK(task_rename, on_rename),
	{},
};

#ifdef CONFIG_CGROUPS
static void on_move(void *hook, struct cgroup *cgroup, const char *path, struct task_struct *task,
		    bool is_whole_process)
{
	if (follow_cgroup(task))
		announce_join();
}
#endif

static struct sp_hook cgroup_hooks[] = {
	SP_HOOK(sched_process_fork, on_fork),
#ifdef CONFIG_CGROUPS
	SP_HOOK(cgroup_attach_task, on_move),
#endif
	{},
};

static struct sp_hook *hooks(void)
{
	if (sp_targets_are_cgroups())
		return cgroup_hooks;
	return sp_targets.kind == SP_TARGET_COMM ? comm_hooks : pid_hooks;
}

/* The list of processes is in order of birth, so a parent is seen before its children. */
static void add_present_members(void)
{
	struct task_struct *process;

	rcu_read_lock();
	for_each_process(process) {
		if (sp_targets_are_cgroups()) {
			follow_cgroup(process);
		} else if (sp_is_chosen(process) ||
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
	sp_hooks_detach(hooks());
	vfree(sp_target_members);
	sp_target_members = NULL;
}

int sp_target_set_start(void)
{
	int error;

	if (users++ || !sp_target_process())
		return 0;
	sp_target_members = sp_task_bitmap_new();
	error = sp_target_members ? sp_hooks_attach(hooks()) : -ENOMEM;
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
