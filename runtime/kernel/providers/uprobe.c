// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Probes in programs and libraries. The filter keeps breakpoints out of other processes, but a
 * fork or another tracer can still put one there, so each hit is checked again.
 */
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/uprobes.h>

#include "arming.h"
#include "pending_calls.h"
#include "user_probe.h"
#include "../arch/user_calls.h"
#include "../compat.h"
#include "../removal.h"

/* An instruction has one consumer, so that the order of its uses is ours to choose. */
struct breakpoint {
	struct uprobe_consumer consumer;
	/* First the probes whose site it is, in the script's order, and then those that exit here.
	 */
	const struct sp_breakpoint_use *uses;
	unsigned int site_count, use_count;
	u64 semaphore;
	bool is_unconditional;		/* its first use names no PID, program or caller */
	bool follows_calls;		/* at a function's entry */
	void *handle;			/* while it is armed */
	struct uprobe_consumer visitor; /* see plant_in_new_targets() */
};

static struct sp_user_probe *probes;
static struct sp_breakpoint_use *uses;
static struct breakpoint *breakpoints;
static size_t use_count, breakpoint_count;
static struct sp_file *files;
static bool keeps_calls, skips_entries, is_disarming;

static struct breakpoint *breakpoint_of(struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct breakpoint, consumer);
}

static bool wants_memory(const struct breakpoint *breakpoint, struct mm_struct *mm)
{
	for (unsigned int i = 0; i < breakpoint->use_count; i++)
		if (sp_probe_wants_memory(breakpoint->uses[i].probe, mm))
			return true;
	return false;
}

/* How many of the current process's breakpoints share the probe's semaphore. */
static unsigned int semaphore_users(const struct sp_user_probe *probe)
{
	unsigned int count = 0;

	for (struct breakpoint *each = breakpoints; each < breakpoints + breakpoint_count; each++)
		count += each->semaphore == probe->point->semaphore && each->handle &&
			 each->uses->inode == probe->file->inode && wants_memory(each, current->mm);
	return count;
}

static bool filter(struct uprobe_consumer *consumer SP_UPROBE_FILTER_EXTRA, struct mm_struct *mm)
{
	return wants_memory(breakpoint_of(consumer), mm);
}

/* What a hit in a process that is not chosen returns. */
static noinline int pass_over(const struct breakpoint *breakpoint)
{
	return wants_memory(breakpoint, current->mm) ? 0 : UPROBE_HANDLER_REMOVE;
}

static bool is_unconditional(const struct sp_uprobe_point *point)
{
	return !point->caller && !point->processes.pid && !point->processes.program;
}

static noinline int check_and_fire(const struct breakpoint *breakpoint, struct pt_regs *regs)
{
	const struct sp_user_probe *probe = breakpoint->uses->probe;

	if (!sp_probe_wants_current(probe))
		return pass_over(breakpoint);
	sp_fire_user_probe(probe, regs);
	return 0;
}

/* The common case: one probe, which needs no record of calls. */
static int on_simple_hit(struct uprobe_consumer *consumer,
			 struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct breakpoint *breakpoint = breakpoint_of(consumer);
	const struct sp_user_probe *probe = breakpoint->uses->probe;

	/* Only a process that has not called exec can be the stopped target. */
	if (unlikely(!breakpoint->is_unconditional || !sp_is_in_scope(current) ||
		     current->group_leader->flags & PF_FORKNOEXEC))
		return check_and_fire(breakpoint, regs);
	sp_fire_in_user_code(&probe->point->probe, regs, probe->event_flags,
			     probe->point->argument_layout);
	return 0;
}

/* The ENDBR has changed nothing else, so the probe sees the function's entry. */
static int on_hit_after_endbr(struct uprobe_consumer *consumer,
			      struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	int result;

	instruction_pointer_set(regs, instruction_pointer(regs) - SP_ENDBR_SIZE);
	result = check_and_fire(breakpoint_of(consumer), regs);
	instruction_pointer_set(regs, instruction_pointer(regs) + SP_ENDBR_SIZE);
	return result;
}

static int on_hit(struct uprobe_consumer *consumer, struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	const struct breakpoint *breakpoint = breakpoint_of(consumer);
	const struct sp_breakpoint_use *use = breakpoint->uses;
	const struct sp_breakpoint_use *exits = use + breakpoint->site_count;
	const struct sp_breakpoint_use *end = use + breakpoint->use_count;

	while (!sp_probe_wants_current(use->probe))
		if (++use == end)
			return pass_over(breakpoint);
	if (breakpoint->follows_calls)
		sp_pass_entry(breakpoint->uses, breakpoint->site_count, regs);
	else
		for (; use < exits; use++)
			if (sp_probe_wants_current(use->probe))
				sp_fire_user_probe(use->probe, regs);
	if (skips_entries)
		for (; exits < end; exits++)
			sp_fire_at_return(exits, regs);
	else if (exits < end)
		sp_pass_exit(exits->exit, exits->probe->point->is_go, regs);
	return 0;
}

static bool follows_calls(const struct sp_uprobe_point *point)
{
	return point->pairing.role == SP_ROLE_RETURN || point->exit_count;
}

static int set_up(struct sp_user_probe *probe, const struct sp_probe_group *group,
		  const struct sp_uprobe_point *point)
{
	int error = sp_process_filter_open(&probe->filter, &point->processes, &files);

	if (error)
		return error;
	probe->point = point;
	probe->file = sp_file_open(&files, point->path, &point->fingerprint);
	if (IS_ERR(probe->file))
		return PTR_ERR(probe->file);
	probe->event_flags = point->has_frame ? SP_EVENT_HAS_FRAME : 0;
	probe->has_other_exits = point->has_other_exits;
	probe->entry = sp_entry_probe(group, point, sizeof(*point));
	if (follows_calls(point) && !keeps_calls) {
		error = sp_pending_calls_start();
		keeps_calls = !error;
	}
	return error;
}

static void add_use(struct sp_user_probe *probe, const struct sp_exit *exit, u64 offset)
{
	if (uses)
		uses[use_count] =
			(struct sp_breakpoint_use){ probe, exit, probe->file->inode, offset };
	use_count++;
}

/* Counts the uses, and lists them too once there is room. */
static void list_uses(const struct sp_probe_group *group)
{
	use_count = 0;
	for (struct sp_user_probe *probe = probes; probe < probes + group->count; probe++) {
		const struct sp_uprobe_point *point = probe->point;

		if (point->pairing.role == SP_ROLE_ENTRY)
			continue;
		if (!skips_entries || point->pairing.role != SP_ROLE_RETURN)
			add_use(probe, NULL, point->offset);
		for (u32 i = 0; i < point->exit_count; i++)
			if (point->exits[i].kind != SP_EXIT_CALLEE)
				add_use(probe, &point->exits[i], point->exits[i].offset);
	}
}

static int compare_uses(const void *left_use, const void *right_use)
{
	const struct sp_breakpoint_use *left = left_use, *right = right_use;

	if (left->inode != right->inode)
		return left->inode < right->inode ? -1 : 1;
	if (left->offset != right->offset)
		return left->offset < right->offset ? -1 : 1;
	if (!left->exit != !right->exit)
		return left->exit ? 1 : -1;
	return left->probe < right->probe ? -1 : left->probe > right->probe;
}

/*
 * Whether return probes can do without a trap at each entry. Every call of the -c command begins
 * during the run, so only a probe that pairs a return with its call needs one.
 */
static bool can_skip_entries(const struct sp_probe_group *group)
{
	for (const struct sp_user_probe *probe = probes; probe < probes + group->count; probe++)
		if (follows_calls(probe->point) && (!probe->point->owns_its_exits || probe->entry ||
						    probe->point->caller || probe->filter.pid))
			return false;
	return sp_target_is_stopped();
}

/* That saves the second trap of a single step. `next` is the breakpoint that follows, or NULL. */
static void skip_endbr(struct breakpoint *breakpoint, const struct breakpoint *next)
{
	struct sp_breakpoint_use *use = &uses[breakpoint->uses - uses];
	const struct sp_uprobe_point *point = use->probe->point;

	if (!point->may_skip_endbr || point->caller ||
	    breakpoint->consumer.handler != on_simple_hit)
		return;
	/* The order of two consumers is the kernel's to choose. */
	if (next && next->uses->inode == use->inode &&
	    next->uses->offset == use->offset + SP_ENDBR_SIZE)
		return;
	use->offset += SP_ENDBR_SIZE;
	breakpoint->consumer.handler = on_hit_after_endbr;
}

static int plan_breakpoints(const struct sp_probe_group *group)
{
	struct breakpoint *breakpoint = NULL;

	skips_entries = can_skip_entries(group);
	list_uses(group);
	uses = kvcalloc(use_count, sizeof(*uses), GFP_KERNEL);
	breakpoints = kvcalloc(use_count, sizeof(*breakpoints), GFP_KERNEL);
	if (!uses || !breakpoints) {
		sp_report_error("there is not enough memory for %zu breakpoints", use_count);
		return -ENOMEM;
	}
	list_uses(group);
	sort(uses, use_count, sizeof(*uses), compare_uses, NULL);
	for (const struct sp_breakpoint_use *use = uses; use < uses + use_count; use++) {
		if (!breakpoint || use->inode != use[-1].inode || use->offset != use[-1].offset) {
			breakpoint = &breakpoints[breakpoint_count++];
			breakpoint->uses = use;
			breakpoint->consumer.filter = filter;
		}
		breakpoint->use_count++;
		breakpoint->site_count += !use->exit;
		breakpoint->semaphore = breakpoint->semaphore ?: use->probe->point->semaphore;
		breakpoint->follows_calls |= !use->exit && follows_calls(use->probe->point);
		breakpoint->is_unconditional = is_unconditional(breakpoint->uses->probe->point);
		breakpoint->consumer.handler =
			breakpoint->use_count > 1 || follows_calls(use->probe->point)
				? on_hit
				: on_simple_hit;
	}
	for (size_t i = 0; i < breakpoint_count; i++)
		skip_endbr(&breakpoints[i], i + 1 < breakpoint_count ? &breakpoints[i + 1] : NULL);
	return 0;
}

static void release(const struct sp_probe_group *group)
{
	for (u32 i = 0; i < group->count; i++)
		sp_process_filter_close(&probes[i].filter);
	if (keeps_calls)
		sp_pending_calls_stop();
	sp_files_close(&files);
	kvfree(breakpoints);
	kvfree(uses);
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
	if (!error)
		error = plan_breakpoints(group);
	if (error)
		release(group);
	return error;
}

static int ignore_hit(struct uprobe_consumer *consumer,
		      struct pt_regs *regs SP_UPROBE_HANDLER_EXTRA)
{
	return 0;
}

static bool filter_for_visitor(struct uprobe_consumer *visitor SP_UPROBE_FILTER_EXTRA,
			       struct mm_struct *mm)
{
	return wants_memory(container_of(visitor, struct breakpoint, visitor), mm);
}

/*
 * The kernel consults a filter only when a file is mapped or a consumer is added, and does not
 * export uprobe_apply(). So a second consumer comes and goes, and the breakpoints stay.
 */
static void plant_in_new_targets(struct work_struct *work)
{
	for (struct breakpoint *each = breakpoints; each < breakpoints + breakpoint_count; each++) {
		void *handle;

		if (!each->handle || READ_ONCE(is_disarming))
			continue;
		each->visitor = (struct uprobe_consumer){ .handler = ignore_hit,
							  .filter = filter_for_visitor };
		handle = sp_uprobe_add(each->uses->inode, each->uses->offset, each->semaphore,
				       &each->visitor);
		if (IS_ERR(handle))
			sp_report_warning("%s cannot be armed in a new target (error %ld)",
					  each->uses->probe->point->probe.point, PTR_ERR(handle));
		else
			sp_uprobe_remove(handle, each->uses->offset, &each->visitor);
		cond_resched();
	}
	sp_uprobes_wait();
}

static DECLARE_WORK(plant_work, plant_in_new_targets);

static void remove_breakpoints(const void *argument)
{
	const struct sp_probe_group *group = argument;

	/* First, so that none raises a semaphore that the kernel has lowered. */
	for (u32 i = 0; i < group->count; i++)
		sp_semaphore_check_disarm(&probes[i]);
	for (struct breakpoint *each = breakpoints; each < breakpoints + breakpoint_count; each++) {
		if (each->handle)
			sp_uprobe_remove(each->handle, each->uses->offset, &each->consumer);
		cond_resched();
	}
	sp_uprobes_wait();
	sp_unwatch_return_addresses();
}

static void disarm(const struct sp_probe_group *group)
{
	WRITE_ONCE(is_disarming, true);
	sp_target_set_notify(NULL);
	cancel_work_sync(&plant_work);
	sp_remove_in_worker(remove_breakpoints, group);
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
		return "another tracer probes that instruction with a different semaphore";
	case -ENOMEM:
		return "there is not enough memory";
	default:
		return "it could not write the breakpoint";
	}
}

static long register_breakpoint(struct breakpoint *breakpoint)
{
	const struct sp_breakpoint_use *first = breakpoint->uses;
	u8 code[SP_BREAKPOINT_SAMPLE] = {};
	loff_t position = first->offset;
	void *handle;

	if (kernel_read(first->probe->file->file, code, sizeof(code), &position) > 0 &&
	    !sp_takes_uprobe(code))
		return -ENOTSUPP;
	handle = sp_uprobe_add(first->inode, first->offset, breakpoint->semaphore,
			       &breakpoint->consumer);
	if (IS_ERR(handle))
		return PTR_ERR(handle);
	breakpoint->handle = handle;
	return 0;
}

/* False if the run cannot go on without the breakpoint. */
static bool do_without(const struct breakpoint *breakpoint, long error,
		       struct sp_refusals *refusals)
{
	for (unsigned int i = 0; i < breakpoint->use_count; i++) {
		const struct sp_breakpoint_use *use = &breakpoint->uses[i];
		const struct sp_uprobe_point *point = use->probe->point;

		if (use->exit && use->exit->kind != SP_EXIT_LOOP && !skips_entries) {
			use->probe->has_other_exits = true;
		} else if (point->from_wildcard) {
			sp_refusals_add(refusals, &point->probe, reason_for(error));
		} else {
			sp_report_refusal(&point->probe, reason_for(error));
			return false;
		}
	}
	return true;
}

static int arm(const struct sp_probe_group *group)
{
	struct sp_refusals refusals = {};

	for (struct breakpoint *each = breakpoints; each < breakpoints + breakpoint_count; each++) {
		const bool is_killed = fatal_signal_pending(current);
		const long error = is_killed ? 0 : register_breakpoint(each);

		if (is_killed || (error && !do_without(each, error, &refusals))) {
			disarm(group);
			return is_killed ? -EINTR : -EINVAL;
		}
		cond_resched();
	}
	for (u32 i = 0; i < group->count; i++)
		if (sp_semaphore_check_arm(&probes[i], semaphore_users))
			sp_refusals_add(&refusals, &probes[i].point->probe,
					"its semaphore cannot be raised in new processes");
	sp_refusals_report(&refusals);
	sp_target_set_notify(&plant_work);
	return 0;
}

static void report(const struct sp_probe_group *group)
{
	sp_report_missed_returns();
	sp_files_report(files);
}

const struct sp_provider sp_uprobe_provider = {
	.fires = SP_FIRES_SLEEPABLE,
	.prepare = prepare,
	.arm = arm,
	.disarm = disarm,
	.report = report,
	.release = release,
};
