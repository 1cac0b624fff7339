/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The free memory that all CPUs share. memory.c decides when it grows, and caches its blocks. */
#ifndef SPILE_KERNEL_HEAP_H
#define SPILE_KERNEL_HEAP_H

#include <linux/llist.h>
#include <linux/log2.h>
#include <linux/sizes.h>

#include "provider.h"

#define SP_CHUNK_SIZE SZ_256K

/* Size classes rise in steps of 16 bytes up to 512, and then in four steps for each doubling. */
#define SP_SMALL_STEP 16
#define SP_SMALL_MAX 512
#define SP_SMALL_CLASSES (SP_SMALL_MAX / SP_SMALL_STEP)
#define SP_CLASSES_UP_TO(size)                                                                     \
	(SP_SMALL_CLASSES + 4 * (const_ilog2(size) - const_ilog2(SP_SMALL_MAX)))

/* The smallest class that holds `size` bytes, which is from 1 to SP_ALLOC_MAX. */
static __always_inline unsigned int sp_class_of(size_t size)
{
	unsigned int doubling;

	if (likely(size <= SP_SMALL_MAX))
		return (size - 1) / SP_SMALL_STEP;
	doubling = ilog2(size - 1);
	return SP_SMALL_CLASSES + 4 * (doubling - const_ilog2(SP_SMALL_MAX)) +
	       ((size - 1) >> (doubling - 2)) - 4;
}

static __always_inline size_t sp_class_size(unsigned int size_class)
{
	const unsigned int large = size_class - SP_SMALL_CLASSES;

	return likely(size_class < SP_SMALL_CLASSES)
		       ? (size_class + 1) * SP_SMALL_STEP
		       : (5UL + large % 4) * SP_SMALL_MAX / 4 << large / 4;
}

/* These sleep, and the caller serialises them. */
int sp_heap_create(u64 budget);
void sp_heap_destroy(void);
/* Adds a chunk. False if the budget or the kernel does not allow it. */
bool sp_heap_grow(void);
/* Joins neighbouring free blocks, if enough have been freed since the last time to pay for it. */
void sp_heap_coalesce(void);

/* The rest may run in any context. */
size_t sp_heap_size(void);
/* The bytes in free blocks of the largest class, which are split last. */
size_t sp_heap_reserve(void);
/* Whether growing or coalescing might give more. */
bool sp_heap_can_refill(void);

/*
 * Links up to `count` blocks in front of *list, and returns how many. -EBUSY if this CPU has
 * interrupted another such call, or the wait for the lock timed out.
 */
int sp_heap_take(unsigned int size_class, unsigned int count, struct llist_node **list);
void sp_heap_give(unsigned int size_class, struct llist_node *list);

#endif
