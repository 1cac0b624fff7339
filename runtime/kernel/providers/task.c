// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The beginning and end of processes and threads, each seen from inside the task and while it has
 * its memory. A task begins when it first leaves a system call: fork or clone in a new one, execve
 * in a new program, and any call in one that was there before. It ends when it exits or execs.
 */
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>

#include "arming.h"
#include "hook.h"
#include "processes.h"
#include <spile/providers/task.h>

static const struct sp_task_point *points;
static struct sp_process_filter *filters;
static u32 point_count;
static struct sp_file *files;
static unsigned long *has_begun; /* by thread ID; NULL if there is no probe on beginnings */

static void fire(bool is_end)
{
	struct sp_event event = { .regs = task_pt_regs(current) };

	for (u32 i = 0; i < point_count; i++)
		if (points[i].is_end == is_end &&
		    points[i].is_thread == !thread_group_leader(current) &&
		    sp_process_filter_takes(&filters[i], current, current->mm))
			sp_fire(&points[i].probe, &event);
}

static void on_system_call_exit(void *hook, struct pt_regs *regs, long result)
{
	if (likely(test_bit(current->pid, has_begun)) || !sp_session_is_running() ||
	    sp_is_held_target(current))
		return;
	set_bit(current->pid, has_begun);
	fire(false);
}

static int on_end(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (has_begun)
		clear_bit(current->pid, has_begun);
	if (current->mm && !(current->flags & (PF_KTHREAD | PF_IO_WORKER)) &&
	    !sp_is_held_target(current))
		fire(true);
	return 0;
}

static struct sp_hook hooks[] = { { "sys_exit", on_system_call_exit }, {} };

/* The tracepoints for exit and exec come after the task's memory is gone. */
static struct kprobe at_exit = { .symbol_name = "do_exit", .pre_handler = on_end };
static struct kprobe at_exec = { .symbol_name = "begin_new_exec", .pre_handler = on_end };
static struct kprobe *endings[] = { &at_exit, &at_exec };

static void disarm(const struct sp_probe_group *group)
{
	sp_hooks_detach(hooks);
	unregister_kprobes(endings, ARRAY_SIZE(endings));
}

static int arm(const struct sp_probe_group *group)
{
	int error = register_kprobes(endings, ARRAY_SIZE(endings));

	if (error) {
		sp_report_refusal(&points->probe, "exit and exec cannot be probed");
		return error;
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
	.disarm = disarm,
	.release = release,
};
