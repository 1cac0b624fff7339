/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a process's VMAs, to register their objects and fill the VMA cache. */
#ifndef SPILE_KERNEL_STACKS_VMA_SCAN_H
#define SPILE_KERNEL_STACKS_VMA_SCAN_H

#include "vma_cache.h"

/* Describes an executable VMA of `process`, and caches it. Any context, under the mmap lock. */
void sp_register_vma(struct vm_area_struct *vma, struct pid *process, struct sp_mapping *mapping);

/*
 * Registers the VMAs of a task that has just been forked or has called exec. It does not sleep, and
 * leaves a large or locked address space to the worker. `visit`, if not NULL, gets each object.
 */
void sp_scan_new_mm(struct task_struct *task, void (*visit)(const struct sp_object *object));

/* Registers all the VMAs of a process. Sleeps, for at most `timeout` jiffies on the mmap lock. */
void sp_scan_process(struct pid *process, unsigned long timeout);

/* Marks the objects that a process maps, against garbage collection. Sleeps. */
void sp_mark_mapped_objects(struct pid *process);

/*
 * Has a worker register the VMA at `address`, and all others of the process unless that was done
 * before. Any context. Requests can be lost, and are ignored unless they are enabled.
 */
void sp_request_vma_scan(struct pid *process, unsigned long address);
void sp_vma_scans_enable(void);
/* Call it when no probe can make a request any more. */
void sp_vma_scans_disable(void);

#endif
