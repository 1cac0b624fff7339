// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Probes on system calls: two hooks on the raw tracepoints, and a list of probes for each call.
 * A return fires only if its entry came while the script was running.
 */
#include <linux/ptrace.h>
#include <linux/seccomp.h>
#include <trace/events/syscalls.h>

#include "arming.h"
#include "../hook.h"
#include "pending_calls.h"
#include "processes.h"
#include "syscall.h"
#include <spile/providers/syscall.h>

struct call_probe {
	const struct call_probe *next[2]; /* by is_return, in the script's order */
	const struct sp_syscall_point *point;
	const struct sp_probe *entry;
	struct sp_process_filter filter;
};

static struct call_probe *probes;
/* By is_return and row. The probes on every call are in the list of SP_SYSCALL_UNKNOWN. */
static const struct call_probe *lists[2][SP_SYSCALL_ROWS];
/*
 * By thread ID; NULL if there is no return probe. A bit is set once the task has entered a call.
 * Only a task under seccomp clears it again, so that CPUs do not fight over its cache line.
 */
static unsigned long *has_entered;
static unsigned long *has_returned; /* the same, once a task under seccomp has left a call */
static struct sp_file *files;
static bool keeps_calls;

const struct sp_syscall *sp_syscall_of(const struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	return event->owner == &sp_syscall_provider ? event->data : NULL;
}

static noinline void save_at_entry(const struct call_probe *probe, struct sp_event *event,
				   struct sp_pending_call **pending)
{
	struct sp_pending_call *call = sp_pending_call_new(probe, false);

	if (!call)
		return;
	call->next = *pending;
	*pending = call;
	event->saved = &call->values;
	sp_fire(probe->entry, event);
}

static __always_inline void fire(const struct call_probe *probe, struct sp_event *event,
				 struct sp_pending_call **pending)
{
	const struct sp_syscall_point *point = probe->point;

	if (point->is_filtered && !sp_process_filter_takes(&probe->filter, current, current->mm))
		return;
	if (!probe->entry) {
		sp_fire(&point->probe, event);
		return;
	}
	if (!(event->flags & SP_EVENT_RETURN))
		save_at_entry(probe, event, pending);
	else
		for (struct sp_pending_call *call = *pending; call; call = call->next)
			if (call->probe == probe && sp_has_saved_values(&call->values)) {
				event->saved = &call->values;
				sp_fire(&point->probe, event);
			}
	event->saved = NULL;
}

static bool is_return_in_child(enum sp_syscall_row row, struct pt_regs *regs)
{
	return sp_syscalls[row].result == SP_RESULT_CHILD && !regs_return_value(regs);
}

/* Calls that are staprun's own, or that return where they were never made. */
static __always_inline bool is_hidden(const struct sp_syscall *call, struct pt_regs *regs,
				      bool is_return)
{
	if (is_return && is_return_in_child(call->row, regs))
		return true;
	return sp_is_stopped_target(current) && call->row != SP_SYSCALL_execve;
}

/* Runs those on this call and those on every call, in the script's order. */
static noinline void run_probes(const struct call_probe *named, const struct call_probe *general,
				struct sp_event *event)
{
	const bool is_return = event->flags & SP_EVENT_RETURN;
	struct sp_pending_call *pending =
		is_return && keeps_calls ? sp_pending_calls_take(SP_SYSTEM_CALL_KEY) : NULL;

	while (named || general) {
		const struct call_probe **first =
			!general || (named && named < general) ? &named : &general;

		fire(*first, event, &pending);
		*first = (*first)->next[is_return];
	}
	if (!is_return && pending)
		sp_pending_calls_put(SP_SYSTEM_CALL_KEY, pending);
	while (is_return && pending)
		pending = sp_pending_call_free(pending);
}

/* The common case: there is nothing to do but to fire this probe. */
static __always_inline bool is_only_probe(const struct call_probe *named, bool is_return)
{
	return !lists[is_return][SP_SYSCALL_UNKNOWN] && !named->next[is_return] &&
	       !named->point->is_filtered && !keeps_calls;
}

static __always_inline void raise_event(struct sp_syscall_id id, struct pt_regs *regs,
					bool is_return)
{
	const struct call_probe *first = lists[is_return][id.row];
	struct sp_syscall call = { .number = id.number, .row = id.row };
	struct sp_event event = {
		.regs = regs,
		.arguments = call.arguments,
		.argument_count = SP_SYSCALL_ARGUMENTS,
		.flags = is_return ? SP_EVENT_RETURN : 0,
		.owner = &sp_syscall_provider,
		.data = &call,
	};

	if (is_hidden(&call, regs, is_return))
		return;
	sp_syscall_read_arguments(&call, regs);
	if (likely(is_only_probe(first, is_return)))
		sp_fire(&first->point->probe, &event);
	else
		run_probes(call.row ? first : NULL, lists[is_return][SP_SYSCALL_UNKNOWN], &event);
}

static noinline void raise_entry(struct sp_syscall_id id, struct pt_regs *regs)
{
	raise_event(id, regs, false);
}

static noinline void raise_return(struct sp_syscall_id id, struct pt_regs *regs)
{
	raise_event(id, regs, true);
}

/* Most calls have no probe, so little is done before that is known. */
static __always_inline void dispatch(struct pt_regs *regs, bool is_return)
{
	const struct sp_syscall_id id = sp_syscall_identify(regs, is_return);

	if (lists[is_return][id.row] || lists[is_return][SP_SYSCALL_UNKNOWN])
		(is_return ? raise_return : raise_entry)(id, regs);
}

static void on_enter(void *hook, struct pt_regs *regs, long number)
{
	if (!sp_session_is_running())
		return;
	if (has_entered && !test_bit(current->pid, has_entered))
		set_bit(current->pid, has_entered);
	dispatch(regs, false);
}

/* The kernel skips sys_enter for a call that seccomp denies, so such a call is entered here. */
static noinline void leave_under_seccomp(struct pt_regs *regs)
{
	const bool was_entered = test_and_clear_bit(current->pid, has_entered);
	bool was_denied;

	/* The first call that it leaves may be older than the run, or be the fork that made it. */
	was_denied = test_and_set_bit(current->pid, has_returned) && !was_entered &&
		     !is_return_in_child(sp_syscall_identify(regs, true).row, regs);
	if (was_denied)
		dispatch(regs, false);
	if (was_entered || was_denied)
		dispatch(regs, true);
}

static void on_exit(void *hook, struct pt_regs *regs, long result)
{
	if (unlikely(seccomp_mode(&current->seccomp)) && sp_session_is_running())
		leave_under_seccomp(regs);
	else if (test_bit(current->pid, has_entered))
		dispatch(regs, true);
}

static struct sp_hook entry_hooks[] = { SP_HOOK(sys_enter, on_enter), {} };
static struct sp_hook both_hooks[] = { SP_HOOK(sys_enter, on_enter),
				       SP_HOOK(sys_exit, on_exit),
				       {} };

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
	if (!has_returned)
		has_returned = sp_task_bitmap_new();
	if (!has_entered || !has_returned)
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
	vfree(has_returned);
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

static void report(const struct sp_probe_group *group)
{
	sp_pending_calls_report();
	sp_files_report(files);
}

const struct sp_provider sp_syscall_provider = {
	.fires = SP_FIRES_ATOMIC,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
