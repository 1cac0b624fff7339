/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading another process's memory, in any context and with no effect on it. */
#ifndef SPILE_KERNEL_STACKS_TASK_MEMORY_H
#define SPILE_KERNEL_STACKS_TASK_MEMORY_H

#include <linux/mm.h>

#include "../provider.h"

/*
 * `root` is the process's top page table. Fails on pages that are not resident. If the process
 * exits meanwhile, the bytes may be garbage, so the caller must check afterwards that it has not.
 */
bool sp_read_by_page_tables(pgd_t *root, void *to, u64 address, u32 size);

#endif
