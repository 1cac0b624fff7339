/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arms the kprobes on function entries, all at once. One batch exists at a time. */
#ifndef SPILE_KERNEL_PROVIDERS_KPROBE_BATCH_H
#define SPILE_KERNEL_PROVIDERS_KPROBE_BATCH_H

#include <linux/kprobes.h>
#include <linux/percpu.h>

#include "../provider.h"

struct sp_batched_kprobe {
	struct kprobe *kprobe; /* registered, disabled, and on an ftrace site */
	bool hooks_return;
	u16 argument_layout;
	const struct sp_probe *probe; /* if all that its handler does is to fire this; else NULL */
	unsigned long address;	      /* private */
};

/* How many kprobe handlers this CPU is running. A batched probe that fires inside one is missed. */
DECLARE_PER_CPU(unsigned int, sp_kprobe_depth);

/*
 * Probes run only while the session does, and those at one address in the order of their kprobes in
 * memory. `members` must last until the batch is disarmed, and be followed by one of zeros. False
 * if the kernel cannot do it.
 */
bool sp_batch_arm(struct sp_batched_kprobe *members, u32 count);
/* Drops a module's probes. Unregistering them then waits for any that is running. */
void sp_batch_forget(const struct module *module);
void sp_batch_disarm(void);

#endif
