/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Removing a probe allocates memory and touches other processes' pages. Both can fail in a task
 * that is being killed, as by the OOM killer, and the kernel then leaves the probe in place
 * and reports nothing. So removal runs in a kernel worker, and these functions wait for it.
 */
#ifndef SPILE_KERNEL_REMOVAL_H
#define SPILE_KERNEL_REMOVAL_H

#include <linux/kprobes.h>

void sp_remove_in_worker(void (*remove)(const void *argument), const void *argument);

void sp_unregister_kprobes(struct kprobe **kprobes, int count);
void sp_unregister_kretprobes(struct kretprobe **kretprobes, int count);

#endif
