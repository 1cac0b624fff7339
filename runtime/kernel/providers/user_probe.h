/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the files of the uprobe provider share.
 *
 * uprobe.c            puts one breakpoint at each instruction that any probe needs
 * uprobe_calls.c      follows calls from a function's entry to its exits
 * uprobe_callers.c    adds breakpoints at return addresses, for calls that leave by unknown code
 * uprobe_semaphores.c raises the semaphores that the kernel misses
 */
#ifndef SPILE_KERNEL_PROVIDERS_USER_PROBE_H
#define SPILE_KERNEL_PROVIDERS_USER_PROBE_H

#include <linux/uprobes.h>

#include "processes.h"
#include "../arch/cpu.h"
#include <spile/providers/uprobe.h>

struct sp_user_probe {
	const struct sp_uprobe_point *point;
	const struct sp_probe *entry; /* evaluates its @entry expressions; or NULL */
	struct sp_process_filter filter;
	struct sp_file *file;
	u32 event_flags;
	bool has_other_exits; /* as the point says, or because the kernel refused one */
	struct uprobe_consumer at_start_up;
	void *start_up_handle; /* while that is armed */
};

/* One reason for a breakpoint. */
struct sp_breakpoint_use {
	struct sp_user_probe *probe;
	const struct sp_exit *exit; /* NULL at the probe's own site */
	struct inode *inode;
	u64 offset;
};

static __always_inline bool sp_probe_wants_current(const struct sp_user_probe *probe)
{
	return sp_process_filter_takes(&probe->filter, current, current->mm) &&
	       !sp_is_stopped_target(current);
}

/* Whether that address space is to have the probe's breakpoints. */
static inline bool sp_probe_wants_memory(const struct sp_user_probe *probe, struct mm_struct *mm)
{
	struct task_struct *owner;
	bool wanted;

	/* Its offsets would now fall anywhere, inside instructions too. */
	if (sp_file_is_rewritten(probe->file))
		return false;
	rcu_read_lock();
	owner = sp_mm_owner(mm);
	wanted = !owner || sp_process_filter_takes(&probe->filter, owner, mm);
	rcu_read_unlock();
	return wanted;
}

static inline bool sp_is_called_as_asked(const struct sp_uprobe_point *point, struct pt_regs *regs)
{
	return sp_user_return_address(regs, point->has_frame) ==
	       instruction_pointer(regs) + point->caller;
}

/* Runs a probe that is no return probe. */
static __always_inline void sp_fire_user_probe(const struct sp_user_probe *probe,
					       struct pt_regs *regs)
{
	const struct sp_uprobe_point *point = probe->point;

	if (likely(!point->caller) || sp_is_called_as_asked(point, regs))
		sp_fire_in_user_code(&point->probe, regs, probe->event_flags,
				     point->argument_layout);
}

typedef unsigned int sp_count_users(const struct sp_user_probe *probe);

/*
 * Neither does anything for a point without `start_up`. `users` gives the value that the semaphore
 * should have in the current process. The first returns 0 or -errno.
 */
long sp_semaphore_check_arm(struct sp_user_probe *probe, sp_count_users *users);
void sp_semaphore_check_disarm(struct sp_user_probe *probe);

/* The rest, but for the report and the removal, run in a uprobe handler and may sleep. */

/* At a function's entry: runs its probes, unless a loop has led there, and records the call. */
void sp_pass_entry(const struct sp_breakpoint_use *uses, unsigned int count, struct pt_regs *regs);
void sp_pass_exit(const struct sp_exit *exit, bool is_go, struct pt_regs *regs);
/* For a probe that keeps no record of calls. */
void sp_fire_at_return(const struct sp_breakpoint_use *use, struct pt_regs *regs);
void sp_report_missed_returns(void);

enum sp_watch_result {
	SP_WATCHED,
	SP_WATCH_NEEDLESS, /* the caller has no code to return to */
	SP_WATCH_FAILED,
};

typedef void sp_return_handler(bool is_go, struct pt_regs *regs);

/* Makes sure that this process will call `handler` at `address`. It is the same in every call. */
enum sp_watch_result sp_watch_return_address(const struct sp_user_probe *probe,
					     unsigned long address, sp_return_handler *handler);
/* Removes those breakpoints. Nothing may call the function above any more. */
void sp_unwatch_return_addresses(void);

#endif
