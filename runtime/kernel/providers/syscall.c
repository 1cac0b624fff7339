// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Probes on system calls: two hooks on the raw tracepoints, and a list of probes for each call.
 * A return fires only if its entry came while the script was running.
 */
#include <linux/ptrace.h>

#include "arming.h"
#include "calls.h"
#include "../hook.h"
#include "processes.h"
#include "syscall.h"
#include <spile/providers/syscall.h>

/* A task is in one system call at a time, so every call has the same frame. */
#define ENTRY_FRAME 0
#define RETURN_FRAME 1

struct call_probe {
	const struct call_probe *next[2]; /* by is_return, in the script's order */
	const struct sp_syscall_point *point;
	const struct sp_probe *entry;
	struct sp_process_filter filter;
};

static struct call_probe *probes;
/* By is_return and row. The probes on every call are in the list of SP_SYSCALL_UNKNOWN. */
static const struct call_probe *lists[2][SP_SYSCALL_ROWS];
static unsigned long *has_entered; /* by thread ID; NULL if there is no return probe */
static struct sp_file *files;
static bool keeps_calls;

const struct sp_syscall *sp_syscall_of(const struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	return event->owner == &sp_syscall_provider ? event->data : NULL;
}

static void fire(const struct call_probe *probe, struct sp_event *event)
{
	const struct sp_syscall_point *point = probe->point;
	struct sp_call *saved = NULL;

	if (point->is_filtered && !sp_process_filter_takes(&probe->filter, current, current->mm))
		return;
	if (!probe->entry) {
		sp_fire(&point->probe, event);
		return;
	}
	event->call = &saved;
	if (event->flags & SP_EVENT_RETURN) {
		saved = sp_pending_call_take(probe, RETURN_FRAME);
		if (saved)
			sp_fire(&point->probe, event);
		sp_call_free(saved);
	} else {
		sp_fire(probe->entry, event);
		if (saved)
			sp_pending_call_add(saved, probe, ENTRY_FRAME);
	}
	event->call = NULL;
}

/* Calls that are staprun's own, or that return where they were never made. */
static bool is_hidden(const struct sp_syscall *call, struct pt_regs *regs, bool is_return)
{
	if (is_return && sp_syscalls[call->row].result == SP_RESULT_CHILD &&
	    !regs_return_value(regs))
		return true;
	return sp_is_held_target(current) && call->row != SP_SYSCALL_execve;
}

static void dispatch(struct pt_regs *regs, bool is_return)
{
	const struct call_probe *named, *general = lists[is_return][SP_SYSCALL_UNKNOWN];
	struct sp_syscall call;
	struct sp_event event;

	sp_syscall_identify(&call, regs, is_return);
	named = call.row ? lists[is_return][call.row] : NULL;
	if ((!named && !general) || is_hidden(&call, regs, is_return))
		return;
	sp_syscall_read_arguments(&call, regs);
	event = (struct sp_event){
		.regs = regs,
		.arguments = call.arguments,
		.argument_count = SP_SYSCALL_ARGUMENTS,
		.flags = is_return ? SP_EVENT_RETURN : 0,
		.owner = &sp_syscall_provider,
		.data = &call,
	};
	while (named || general) {
		const struct call_probe **first =
			!general || (named && named < general) ? &named : &general;

		fire(*first, &event);
		*first = (*first)->next[is_return];
	}
}

static void on_enter(void *hook, struct pt_regs *regs, long number)
{
	if (!sp_session_is_running())
		return;
	/* The bit is never cleared, so that CPUs do not fight over its cache line. */
	if (has_entered && !test_bit(current->pid, has_entered))
		set_bit(current->pid, has_entered);
	dispatch(regs, false);
}

static void on_exit(void *hook, struct pt_regs *regs, long result)
{
	if (test_bit(current->pid, has_entered))
		dispatch(regs, true);
}

static struct sp_hook entry_hooks[] = { { "sys_enter", on_enter }, {} };
static struct sp_hook both_hooks[] = { { "sys_enter", on_enter }, { "sys_exit", on_exit }, {} };

static void prepend(struct call_probe *probe, bool is_return)
{
	probe->next[is_return] = lists[is_return][probe->point->row];
	lists[is_return][probe->point->row] = probe;
}

static int set_up_return(struct call_probe *probe, const struct sp_probe_group *group)
{
	int error = 0;

	if (!has_entered)
		has_entered = sp_task_bitmap_new();
	if (!has_entered)
		return -ENOMEM;
	prepend(probe, true);
	probe->entry = sp_entry_probe(group, probe->point, sizeof(*probe->point));
	if (!probe->entry)
		return 0;
	prepend(probe, false);
	if (!keeps_calls)
		error = sp_pending_calls_start();
	keeps_calls = !error;
	return error;
}

static void release(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < group->count; i++)
		sp_process_filter_close(&probes[i].filter);
	if (keeps_calls)
		sp_pending_calls_stop();
	sp_files_close(&files);
	vfree(has_entered);
	kvfree(probes);
}

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_syscall_point *points = group->points;
	int error = 0;

	probes = sp_probes_new(group, sizeof(*probes));
	if (!probes)
		return -ENOMEM;
	for (u32 i = group->count; !error && i--;) {
		probes[i].point = &points[i];
		if (points[i].pairing.role == SP_ROLE_RETURN)
			error = set_up_return(&probes[i], group);
		else if (points[i].pairing.role == SP_ROLE_ALONE)
			prepend(&probes[i], false);
		if (!error && points[i].is_filtered)
			error = sp_process_filter_open(&probes[i].filter, &points[i].processes,
						       &files);
	}
	if (error)
		release(group);
	return error;
}

static int arm(const struct sp_probe_group *group)
{
	return sp_hooks_attach(has_entered ? both_hooks : entry_hooks);
}

static void disarm(const struct sp_probe_group *group)
{
	sp_hooks_detach(has_entered ? both_hooks : entry_hooks);
}

const struct sp_provider sp_syscall_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.release = release,
};
