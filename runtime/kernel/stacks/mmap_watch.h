/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows mmap, mprotect, mremap, fork and exec, to keep the VMA cache right and preload tables. */
#ifndef SPILE_KERNEL_STACKS_MMAP_WATCH_H
#define SPILE_KERNEL_STACKS_MMAP_WATCH_H

#include "objects.h"

/*
 * Opens the VMA cache, unless the kernel refuses a probe that it depends on. With `preloads`, a new
 * mapping's object is registered at once, and the process stalls until its tables are loaded.
 */
int sp_mmap_watch_start(bool preloads);
bool sp_mmap_watch_preloads(void);
/* Call sp_table_waits_disable() first. It is safe without a start, or after one that failed. */
void sp_mmap_watch_stop(void);

#endif
