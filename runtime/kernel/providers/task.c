// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The beginning and end of processes and threads, each seen from inside the task and while it has
 * its memory. A task begins when it first leaves a system call: fork or clone in a new one, execve
 * in a new program. present_tasks.c finds a moment in each task that was there before. A task ends
 * when it exits or execs.
 */
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>
#include <trace/events/syscalls.h>

#include "arming.h"
#include "../hook.h"
#include "present_tasks.h"
#include "processes.h"
#include "../removal.h"
#include <spile/providers/task.h>

static const struct sp_task_point *points;
static struct sp_process_filter *filters;
static u32 point_count;
static struct sp_file *files;
static unsigned long *has_begun; /* by thread ID; NULL if there is no probe on beginnings */

static bool has_user_mode(struct task_struct *task)
{
	return task->mm && !(task->flags & (PF_KTHREAD | PF_IO_WORKER)) &&
	       !sp_is_stopped_target(task);
}

/* A process whose main thread exited before the run begins in its oldest thread. */
static bool stands_in_for_leader(struct task_struct *task)
{
	bool is_oldest;

	rcu_read_lock();
	is_oldest = pid_alive(task) && READ_ONCE(task->group_leader->exit_state) &&
		    next_thread(task->group_leader) == task;
	rcu_read_unlock();
	return is_oldest;
}

static bool applies(u32 index, struct task_struct *task, bool is_end)
{
	const bool is_leader = thread_group_leader(task);

	return points[index].is_end == is_end &&
	       (points[index].is_thread ? !is_leader
					: is_leader || (!is_end && stands_in_for_leader(task))) &&
	       sp_process_filter_takes(&filters[index], task, task->mm);
}

static void fire(bool is_end)
{
	struct sp_event event = { .regs = task_pt_regs(current) };

	for (u32 i = 0; i < point_count; i++)
		if (applies(i, current, is_end))
			sp_fire(&points[i].probe, &event);
}

static void begin_once(void)
{
	if (likely(test_bit(current->pid, has_begun)) || !sp_session_is_running() ||
	    !has_user_mode(current))
		return;
	set_bit(current->pid, has_begun);
	fire(false);
}

static void on_system_call_exit(void *hook, struct pt_regs *regs, long result)
{
	sp_present_task_leaves_call(regs, result);
	begin_once();
}

static int on_end(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (has_begun) {
		sp_present_task_ends();
		clear_bit(current->pid, has_begun);
	}
	if (has_user_mode(current))
		fire(true);
	return 0;
}

static struct sp_hook hooks[] = { SP_HOOK(sys_exit, on_system_call_exit), {} };

/* The tracepoints for exit and exec come after the task's memory is gone. */
static struct kprobe at_exit = { .symbol_name = "do_exit", .pre_handler = on_end };
static struct kprobe at_exec = { .symbol_name = "begin_new_exec", .pre_handler = on_end };
static struct kprobe *kprobes[] = { &at_exit, &at_exec };

static bool awaits_beginning(struct task_struct *task)
{
	bool awaits = false;

	task_lock(task); /* which keeps its memory */
	for (u32 i = 0; !awaits && i < point_count; i++)
		awaits = has_user_mode(task) && applies(i, task, false);
	task_unlock(task);
	/* One that is in exec begins as it leaves that. */
	return awaits && !task->in_execve && !(task->flags & PF_EXITING) &&
	       !test_bit(task->pid, has_begun);
}

static void start(const struct sp_probe_group *group)
{
	if (has_begun)
		sp_present_tasks_visit(awaits_beginning);
}

static void disarm(const struct sp_probe_group *group)
{
	if (has_begun)
		sp_present_tasks_disarm();
	sp_hooks_detach(hooks);
	sp_unregister_kprobes(kprobes, ARRAY_SIZE(kprobes));
}

static int arm(const struct sp_probe_group *group)
{
	int error;

	/* The kprobe on exit uses its bitmaps from the moment that it is registered. */
	error = has_begun ? sp_present_tasks_prepare(begin_once) : 0;
	if (error)
		return error;
	for (int i = 0; i < ARRAY_SIZE(kprobes); i++) {
		error = register_kprobe(kprobes[i]);
		if (error) {
			sp_unregister_kprobes(kprobes, i);
			sp_report_refusal(&points->probe, "exit and exec cannot be probed");
			return error;
		}
	}
	error = has_begun ? sp_present_tasks_arm() ?: sp_hooks_attach(hooks) : 0;
	if (error)
		disarm(group);
	return error;
}

static void release(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < point_count; i++)
		sp_process_filter_close(&filters[i]);
	sp_files_close(&files);
	sp_present_tasks_release();
	vfree(has_begun);
	kvfree(filters);
}

static int set_up(const struct sp_task_point *point, struct sp_process_filter *filter)
{
	if (!point->is_end && !has_begun) {
		has_begun = sp_task_bitmap_new();
		if (!has_begun)
			return -ENOMEM;
	}
	return sp_process_filter_open(filter, &point->processes, &files);
}

static int prepare(const struct sp_probe_group *group)
{
	int error = 0;

	filters = sp_probes_new(group, sizeof(*filters));
	if (!filters)
		return -ENOMEM;
	points = group->points;
	point_count = group->count;
	for (u32 i = 0; !error && i < point_count; i++)
		error = set_up(&points[i], &filters[i]);
	if (error)
		release(group);
	return error;
}

static void report(const struct sp_probe_group *group)
{
	sp_files_report(files);
}

const struct sp_provider sp_task_provider = {
	.fires = SP_FIRES_ATOMIC | SP_FIRES_IN_IDLE_TASKS,
	.prepare = prepare,
	.arm = arm,
	.start = start,
	.disarm = disarm,
	.report = report,
	.release = release,
};
