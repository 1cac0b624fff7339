/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An event, as providers and the descriptors of architectures share it. */
#ifndef SPILE_KERNEL_ARCH_EVENT_H
#define SPILE_KERNEL_ARCH_EVENT_H

#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "../../core/context.h"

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
	u16 argument_layout; /* in a uprobe or kprobe, that of its point; else 0 */
	/* In a return probe, the entry address of the function that returned. */
	unsigned long function;
	/* Where @entry keeps its values, in a return probe and at its entry; else NULL. */
	struct sp_saved_values *saved;
	const struct sp_provider *owner; /* of `data`; tapset functions check it */
	void *data;
};

#define SP_EVENT_RETURN 0x1
#define SP_EVENT_GUEST 0x2	 /* it interrupted a virtual machine */
#define SP_EVENT_AT_ENTRY 0x4	 /* a kernel function has not run an instruction yet */
#define SP_EVENT_HAS_FRAME 0x100 /* the function has set up its frame pointer */

/* Never NULL; all zeros in begin and end. */
static inline const struct sp_event *sp_event_of(const struct sp_context *c)
{
	return c->event;
}

#endif
