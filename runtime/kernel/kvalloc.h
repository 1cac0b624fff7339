/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Large allocations from the kernel. */
#ifndef SPILE_KERNEL_KVALLOC_H
#define SPILE_KERNEL_KVALLOC_H

#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

/* Free memory that is always left to the rest of the system. */
#define SP_SYSTEM_RESERVE SZ_32M

#define SP_GFP_GENTLE (GFP_KERNEL | __GFP_NOWARN | __GFP_NORETRY)

static inline bool sp_system_can_spare(size_t size)
{
	return size <= INT_MAX && (size + SP_SYSTEM_RESERVE) >> PAGE_SHIFT <= si_mem_available();
}

/* kvmalloc() that fails rather than wake the OOM killer. It may sleep. */
static inline void *sp_allocate_gently(size_t size)
{
	return sp_system_can_spare(size) ? kvmalloc(size, SP_GFP_GENTLE) : NULL;
}

#endif
