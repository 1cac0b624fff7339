/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory behind sp_alloc(). */
#ifndef SPILE_KERNEL_MEMORY_H
#define SPILE_KERNEL_MEMORY_H

#include "provider.h"

extern bool sp_reserve_is_low;

int sp_memory_create(void);
void sp_memory_destroy(void);
size_t sp_memory_size(void);

/* kvmalloc() that fails rather than push the machine out of memory. May sleep. */
void *sp_allocate_gently(size_t size);

void sp_memory_refill(void);

/* For a task that may sleep now and is about to run a handler that may not. */
static inline void sp_memory_top_up(void)
{
	if (unlikely(READ_ONCE(sp_reserve_is_low)))
		sp_memory_refill();
}

#endif
