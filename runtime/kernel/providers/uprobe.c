// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Probes in programs and libraries. The filter keeps breakpoints out of other processes, but a
 * fork or another tracer can still put one there, so each hit is checked again.
 */
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/uprobes.h>

#include "arming.h"
#include "calls.h"
#include "processes.h"
#include "../removal.h"
#include "../arch/cpu.h"
#include "../compat.h"
#include "../stacks/returns.h"
#include <spile/providers/uprobe.h>

/* Only a script that takes backtraces has it. */
#pragma weak sp_note_return_probe

struct user_probe {
	struct uprobe_consumer consumer;
	const struct sp_uprobe_point *point;
	const struct sp_probe *entry;
	struct sp_process_filter filter;
	u32 event_flags;
	struct inode *inode;
	void *handle; /* while it is armed */
};

static struct user_probe *probes;
static struct sp_file *files;
static bool keeps_calls;
static atomic64_t too_deep;

static struct user_probe *probe_of(struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct user_probe, consumer);
}

static bool wants_memory(const struct user_probe *probe, struct mm_struct *mm)
{
	struct task_struct *owner;
	bool wanted;

	rcu_read_lock();
	owner = sp_mm_owner(mm);
	wanted = !owner || sp_process_filter_takes(&probe->filter, owner, mm);
	rcu_read_unlock();
	return wanted;
}

static bool filter(struct uprobe_consumer *consumer SP_UPROBE_FILTER_EXTRA, struct mm_struct *mm)
{
	return wants_memory(probe_of(consumer), mm);
}

static __always_inline bool wants_current(const struct user_probe *probe)
{
	return sp_process_filter_takes(&probe->filter, current, current->mm) &&
	       !sp_is_held_target(current);
}

/* What a hit in a process that is not chosen returns. */
static noinline int pass_over(const struct user_probe *probe)
{
	return wants_memory(probe, current->mm) ? 0 : UPROBE_HANDLER_REMOVE;
}

static noinline bool is_called_as_asked(const struct sp_uprobe_point *point, struct pt_regs *regs)
{
	return !point->caller || sp_user_return_address(regs, point->has_frame) ==
					 instruction_pointer(regs) + point->caller;
}

static __always_inline bool has_right_caller(const struct sp_uprobe_point *point,
					     struct pt_regs *regs)
{
	return likely(!point->caller) || is_called_as_asked(point, regs);
}

static int on_hit(struct uprobe_consumer *consumer, struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct user_probe *probe = probe_of(consumer);
	struct sp_event event = { .regs = regs, .flags = probe->event_flags };

	if (!wants_current(probe))
		return pass_over(probe);
	if (has_right_caller(probe->point, regs))
		sp_fire_sleepable(&probe->point->probe, &event);
	return 0;
}

static int on_entry(struct uprobe_consumer *consumer, struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct user_probe *probe = probe_of(consumer);
	struct sp_call *call = NULL;
	struct sp_event event = { .regs = regs, .call = &call };

	if (!wants_current(probe))
		return pass_over(probe);
	if (current->utask && current->utask->depth >= MAX_URETPROBE_DEPTH) {
		atomic64_add(sp_session_is_running(), &too_deep);
		return 0;
	}
	if (probe->entry && has_right_caller(probe->point, regs))
		sp_fire_sleepable(probe->entry, &event);
	if (call)
		sp_pending_call_add(call, probe, sp_slot_at_entry(user_stack_pointer(regs)));
	if (SP_IS_LINKED(sp_note_return_probe))
		sp_note_return_probe(regs, false);
	return 0;
}

static int on_return(struct uprobe_consumer *consumer, unsigned long function,
		     struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct user_probe *probe = probe_of(consumer);
	const struct sp_uprobe_point *point = probe->point;
	struct sp_call *call = NULL;
	struct sp_event event = {
		.regs = regs,
		.flags = SP_EVENT_RETURN,
		.function = function,
		.call = &call,
	};

	if (SP_IS_LINKED(sp_note_return_probe))
		sp_note_return_probe(regs, true);
	if (!wants_current(probe) ||
	    (point->caller && instruction_pointer(regs) != function + point->caller))
		return 0;
	if (probe->entry)
		call = sp_pending_call_take(probe, user_stack_pointer(regs));
	if (call || !probe->entry)
		sp_fire_sleepable(&point->probe, &event);
	sp_call_free(call);
	return 0;
}

static int set_up(struct user_probe *probe, const struct sp_probe_group *group,
		  const struct sp_uprobe_point *point)
{
	struct sp_file *file = sp_file_open(&files, point->path, &point->fingerprint);
	bool is_return = point->pairing.role == SP_ROLE_RETURN;

	if (IS_ERR(file))
		return PTR_ERR(file);
	probe->point = point;
	probe->event_flags = point->has_frame ? SP_EVENT_HAS_FRAME : 0;
	probe->inode = file->inode;
	probe->entry = sp_entry_probe(group, point, sizeof(*point));
	probe->consumer.handler = is_return ? on_entry : on_hit;
	probe->consumer.ret_handler = is_return ? on_return : NULL;
	probe->consumer.filter = filter;
	if (probe->entry && !keeps_calls) {
		int error = sp_pending_calls_start();

		if (error)
			return error;
		keeps_calls = true;
	}
	return sp_process_filter_open(&probe->filter, &point->processes, &files);
}

static void release(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < group->count; i++)
		sp_process_filter_close(&probes[i].filter);
	if (keeps_calls)
		sp_pending_calls_stop();
	sp_files_close(&files);
	kvfree(probes);
}

static int prepare(const struct sp_probe_group *group)
{
	const struct sp_uprobe_point *points = group->points;
	int error = 0;

	probes = sp_probes_new(group, sizeof(*probes));
	if (!probes)
		return -ENOMEM;
	for (u32 i = 0; !error && i < group->count; i++)
		error = set_up(&probes[i], group, &points[i]);
	if (error)
		release(group);
	return error;
}

static void remove_probes(const void *argument)
{
	const struct sp_probe_group *group = argument;

	for (struct user_probe *probe = probes; probe < probes + group->count; probe++) {
		if (probe->handle)
			sp_uprobe_remove(probe->handle, probe->point->offset, &probe->consumer);
		cond_resched();
	}
	sp_uprobes_wait();
}

static void disarm(const struct sp_probe_group *group)
{
	sp_remove_in_worker(remove_probes, group);
}

static const char *reason_for(long error)
{
	switch (error) {
	case -ENOTSUPP:
	case -ENOEXEC:
		return "the instruction there cannot be single-stepped";
	case -EIO:
		return "the file is on a file system that does not support uprobes";
	case -EINVAL:
		return "another tracer uses that place with a different semaphore";
	case -ENOMEM:
		return "there is not enough memory";
	default:
		return "it could not write the breakpoint";
	}
}

static int arm(const struct sp_probe_group *group)
{
	struct sp_refusals refusals = {};

	/* Backwards, because the probe that was added last at a place runs first. */
	for (u32 i = group->count; i--;) {
		struct user_probe *probe = &probes[i];
		const struct sp_uprobe_point *point = probe->point;
		void *handle;

		if (point->pairing.role == SP_ROLE_ENTRY)
			continue;
		if (fatal_signal_pending(current)) {
			disarm(group);
			return -EINTR;
		}
		cond_resched();
		handle = sp_uprobe_add(probe->inode, point->offset, point->semaphore,
				       &probe->consumer);
		if (!IS_ERR(handle)) {
			probe->handle = handle;
		} else if (point->from_wildcard) {
			sp_refusals_add(&refusals, &point->probe, reason_for(PTR_ERR(handle)));
		} else {
			sp_report_refusal(&point->probe, reason_for(PTR_ERR(handle)));
			disarm(group);
			return -EINVAL;
		}
	}
	sp_refusals_report(&refusals);
	return 0;
}

static void report(const struct sp_probe_group *group)
{
	if (atomic64_read(&too_deep))
		sp_report_warning(
			"%lld returns were missed, as the kernel follows at most %d nested calls in a thread; probe fewer functions with .return",
			atomic64_read(&too_deep), MAX_URETPROBE_DEPTH);
}

const struct sp_provider sp_uprobe_provider = {
	.fires = SP_FIRES_SLEEPABLE,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
