/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a source of events, or a service behind tapset functions, implements and may call.
 * Include this before any other runtime header, and after the kernel's.
 */
#ifndef SPILE_KERNEL_PROVIDER_H
#define SPILE_KERNEL_PROVIDER_H

#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "../core/context.h"

/* The contexts that a provider's handlers run in. Only those that are needed are allocated. */
#define SP_FIRES_ATOMIC 0x1
#define SP_FIRES_SLEEPABLE 0x2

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
	/* The begin probes have run and events count from now. */
	void (*start)(const struct sp_probe_group *group);
	/* Events no longer count. Wakes any handler that waits for this provider. */
	void (*stop)(const struct sp_probe_group *group);
	/* Undoes `arm`. When it returns, the kernel is in none of the provider's callbacks. */
	void (*disarm)(const struct sp_probe_group *group);
	/* After the end probes: says what was lost, with sp_report_warning(). */
	void (*report)(const struct sp_probe_group *group);
	/* Undoes `prepare`. */
	void (*release)(const struct sp_probe_group *group);
};

/* What happened. It lives on the provider's stack while the handler runs. */
struct sp_event {
	/* At the probed instruction, in the kernel or in user mode; NULL if there are none. */
	struct pt_regs *regs;
	/* That instruction's address, where regs->ip is off, as in a kprobe; else 0. */
	unsigned long address;
	/* In a kprobe, the code that the breakpoint has replaced; else NULL. */
	const void *displaced;
	/* The tracepoint's or hook's arguments, or the system call's. */
	const u64 *arguments;
	u32 argument_count;
	u32 flags;
	/* In a return probe, the entry address of the function that returned. */
	unsigned long function;
	/* Where @entry keeps its values, in a return probe and at its entry; else NULL. */
	struct sp_call **call;
	const struct sp_provider *owner; /* of `data`; tapset functions check it */
	void *data;
};

#define SP_EVENT_RETURN 0x1
#define SP_EVENT_GUEST 0x2	 /* it interrupted a virtual machine */
#define SP_EVENT_HAS_FRAME 0x100 /* the function has set up its frame pointer */

/* Runs a handler from any context, NMI included. */
void sp_fire(const struct sp_probe *probe, const struct sp_event *event);
/* Runs a handler in a task that may sleep and holds no lock that a page fault needs. */
void sp_fire_sleepable(const struct sp_probe *probe, const struct sp_event *event);

/* Never NULL; all zeros in begin and end. */
const struct sp_event *sp_event_of(const struct sp_context *c);

/* Whether events count: the begin probes have run and nothing has asked to stop. */
bool sp_session_is_running(void);

/* The -c or -x process, or NULL. */
struct pid *sp_target_process(void);
/* Whether it is the -c command, which has not called exec when the probes are armed. */
bool sp_target_is_held(void);

/* Counts events that never reached sp_fire(). Any context. */
void sp_count_skipped(enum sp_skip_cause cause, u64 count);

/* Sends a record outside any handler's output. Any context. False if the buffer is full. */
bool sp_send_record(u32 type, const void *payload, size_t size);

/* Messages for the user, with no prefix or newline. They may sleep, and are never dropped. */
void sp_report_error(const char *format, ...) __printf(1, 2);
void sp_report_warning(const char *format, ...) __printf(1, 2);

#endif
