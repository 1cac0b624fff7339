/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a provider implements and may call. A provider is a source of events, or holds state for
 * tapset functions. Include this before any other runtime header, and after the kernel's.
 */
#ifndef SPILE_KERNEL_PROVIDER_H
#define SPILE_KERNEL_PROVIDER_H

#include "arch/event.h"

/* The contexts that a provider's handlers run in. Only those that are needed are allocated. */
#define SP_FIRES_ATOMIC 0x1
#define SP_FIRES_SLEEPABLE 0x2
#define SP_FIRES_IN_IDLE_TASKS 0x4 /* no context, but a reason to preload their tables */

/*
 * Callbacks run in staprun's task, one at a time and in this order, and may sleep. Each may be
 * NULL. One that fails undoes its own work, explains with sp_report_error() and returns -errno.
 */
struct sp_provider {
	unsigned int fires;
	int (*prepare)(const struct sp_probe_group *group);
	/* A command that the session does not know; -ENOTTY if it is not this provider's either. */
	int (*command)(u32 type, const void *payload, size_t size);
	/* Registers with the kernel. Events are ignored until the begin probes have run. */
	int (*arm)(const struct sp_probe_group *group);
	/* The begin probes have run and events now run their handlers. */
	void (*start)(const struct sp_probe_group *group);
	/* Events are ignored again. Wakes any handler that waits for this provider. */
	void (*stop)(const struct sp_probe_group *group);
	/* Undoes `arm`. When it returns, the kernel is in none of the provider's callbacks. */
	void (*disarm)(const struct sp_probe_group *group);
	/* After the end probes: says what was lost, with sp_report_warning(). */
	void (*report)(const struct sp_probe_group *group);
	/* Undoes `prepare`. */
	void (*release)(const struct sp_probe_group *group);
};

/* Runs a handler from any context, NMI included. */
void sp_fire(const struct sp_probe *probe, const struct sp_event *event);
/* Runs a handler in a task that may sleep and holds no lock that a page fault needs. */
void sp_fire_sleepable(const struct sp_probe *probe, const struct sp_event *event);
/*
 * Cheaper forms of those two, for the commonest events. The first two are for a kernel function
 * that has run no instruction yet and for one that has returned, and need preemption to be off.
 */
struct kprobe;
void sp_fire_at_kernel_entry(const struct sp_probe *probe, struct pt_regs *regs,
			     const struct kprobe *kprobe, u16 argument_layout,
			     struct sp_saved_values *saved);
void sp_fire_at_kernel_return(const struct sp_probe *probe, struct pt_regs *regs,
			      unsigned long function, struct sp_saved_values *saved);
void sp_fire_in_user_code(const struct sp_probe *probe, struct pt_regs *regs, u32 flags,
			  u16 argument_layout);
/* Runs a deferred timer's handler, in a kernel thread. One may run at a time. */
void sp_fire_deferred(const struct sp_probe *probe);

/* True from the end of the begin probes until something asks to exit. */
extern bool sp_events_enabled;

static inline bool sp_session_is_running(void)
{
	return READ_ONCE(sp_events_enabled);
}

/*
 * The -c process, or the first target; NULL if none was asked for. If the targets are chosen by
 * name or cgroup and none was running at the start, it is the idle task's PID, which no process
 * has.
 */
struct pid *sp_target_process(void);
/* Whether it is the -c command, which has not called exec when the probes are armed. */
bool sp_target_is_stopped(void);

/* Whether the task is part of staprun, and so must never be made to wait for staprun. Any context.
 */
bool sp_task_is_staprun(const struct task_struct *task);
/* staprun's front end runs on this machine, so its children, the ELF parsers, are staprun too. */
void sp_note_local_frontend(void);

/* Counts events that never reached sp_fire(). Any context. */
void sp_count_skipped(enum sp_skip_cause cause, u64 count);

/* Sends a record outside any handler's output. Any context. False if the buffer is full. */
bool sp_send_record(u32 type, const void *payload, size_t size);

/* Messages for the user, with no prefix or newline. They may sleep, and are never dropped. */
void sp_report_error(const char *format, ...) __printf(1, 2);
void sp_report_warning(const char *format, ...) __printf(1, 2);

#endif
