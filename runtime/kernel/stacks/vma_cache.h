/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The VMA cache holds the executable mappings of recently seen processes, so that a stack can be
 * walked without the mmap lock, and an address can be named after its process has exited.
 *
 * mmap_watch.c replaces or invalidates entries whenever an executable mapping is created or moved.
 * Unmapping is not tracked: no frame can lie in a range until it is mapped again. If the cache is
 * not open, every call does nothing and finds nothing.
 */
#ifndef SPILE_KERNEL_STACKS_VMA_CACHE_H
#define SPILE_KERNEL_STACKS_VMA_CACHE_H

#include "objects.h"
#include "../arch/stack_host.h"

int sp_vma_cache_open(void);
void sp_vma_cache_close(void);

/* The caller of these four holds mm's mmap lock, which orders them against changes to the VMAs. */

/* Any context. False if the process is running out of entries, and needs sp_vma_cache_grow(). */
bool sp_vma_cache_insert(const struct mm_struct *mm, pid_t pid, const struct sp_mapping *mapping);
/* Any context. */
void sp_vma_cache_invalidate(const struct mm_struct *mm, unsigned long start, unsigned long end);
/* Any context. Records that all of mm's executable mappings were inserted. */
void sp_vma_cache_set_scanned(const struct mm_struct *mm);
/* Enlarges the process's entry if it is nearly full. May sleep. */
void sp_vma_cache_grow(const struct mm_struct *mm);

/* The lookups work in any context. `mm_id` is from sp_address_space_id(). */
bool sp_vma_cache_is_scanned(u64 mm_id);
bool sp_vma_cache_find(u64 mm_id, unsigned long address, struct sp_mapping *mapping);
/*
 * While this stays the same, and is not 0, the mappings that were found are still valid and their
 * objects need no marking: a collection changes it, once it has unmarked them.
 */
u32 sp_vma_cache_version(u64 mm_id);
/* Finds up to `limit` mappings whose objects have an interpreter table, and returns how many. */
u32 sp_vma_cache_find_interpreters(u64 mm_id, struct sp_mapping *mappings, u32 limit);
/*
 * For an address whose process is unknown. Tries `likely_pids` first, and then all processes, which
 * must agree: no name is better than a wrong one.
 */
bool sp_vma_cache_find_in_any(unsigned long address, const pid_t likely_pids[2],
			      struct sp_mapping *mapping);

/* For the garbage collection of objects. */
void sp_vma_cache_mark_objects(void);
void sp_vma_cache_drop_dead_objects(void);

#endif
