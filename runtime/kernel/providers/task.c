// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The beginning and end of processes and threads, each seen from inside the task and while it has
 * its memory. A task begins when it first leaves a system call: fork or clone in a new one, execve
 * in a new program. One that was there before is interrupted, as when a debugger attaches, and
 * begins on its way back to user mode. A task ends when it exits or execs.
 */
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>

#include "arming.h"
#include "../hook.h"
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
	return task->mm && !(task->flags & (PF_KTHREAD | PF_IO_WORKER)) && !sp_is_held_target(task);
}

static bool applies(u32 index, struct task_struct *task, bool is_end)
{
	return points[index].is_end == is_end &&
	       points[index].is_thread == !thread_group_leader(task) &&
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
	begin_once();
}

static int on_interruption(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (has_begun)
		begin_once();
	return 0;
}

static int on_end(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (has_begun)
		clear_bit(current->pid, has_begun);
	if (has_user_mode(current))
		fire(true);
	return 0;
}

static struct sp_hook hooks[] = { { "sys_exit", on_system_call_exit }, {} };

/* The tracepoints for exit and exec come after the task's memory is gone. */
static struct kprobe at_exit = { .symbol_name = "do_exit", .pre_handler = on_end };
static struct kprobe at_exec = { .symbol_name = "begin_new_exec", .pre_handler = on_end };
static struct kprobe at_signal = { .symbol_name = "get_signal", .pre_handler = on_interruption };
static struct kprobe *kprobes[] = { &at_exit, &at_exec, &at_signal };

static bool awaits_beginning(struct task_struct *task)
{
	bool awaits = false;

	task_lock(task); /* which keeps its memory */
	for (u32 i = 0; !awaits && i < point_count; i++)
		awaits = has_user_mode(task) && applies(i, task, false);
	task_unlock(task);
	return awaits && !test_bit(task->pid, has_begun);
}

/* No signal is delivered, and a system call restarts if it would after SIGSTOP and SIGCONT. */
static void interrupt_present_tasks(const struct sp_probe_group *group)
{
#ifdef TIF_NOTIFY_SIGNAL
	struct task_struct *process, *task;

	if (!has_begun)
		return;
	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (task == current || !awaits_beginning(task) ||
		    test_and_set_tsk_thread_flag(task, TIF_NOTIFY_SIGNAL))
			continue;
		if (task_state_to_char(task) != 'S' || !wake_up_process(task))
			kick_process(task);
	}
	rcu_read_unlock();
#endif
}

static void disarm(const struct sp_probe_group *group)
{
	sp_hooks_detach(hooks);
	sp_unregister_kprobes(kprobes, ARRAY_SIZE(kprobes));
}

static int arm(const struct sp_probe_group *group)
{
	int error;

	for (int i = 0; i < ARRAY_SIZE(kprobes); i++) {
		error = register_kprobe(kprobes[i]);
		if (error) {
			sp_unregister_kprobes(kprobes, i);
			sp_report_refusal(&points->probe, "exit and exec cannot be probed");
			return error;
		}
	}
	error = has_begun ? sp_hooks_attach(hooks) : 0;
	if (error)
		disarm(group);
	return error;
}

static void release(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < point_count; i++)
		sp_process_filter_close(&filters[i]);
	sp_files_close(&files);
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

const struct sp_provider sp_task_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.start = interrupt_present_tasks,
	.disarm = disarm,
	.release = release,
};
