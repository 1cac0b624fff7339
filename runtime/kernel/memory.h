/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory behind sp_alloc(). */
#ifndef SPILE_KERNEL_MEMORY_H
#define SPILE_KERNEL_MEMORY_H

#include "provider.h"

/* Not zero while sp_memory_catch_up() has something to do. */
extern unsigned long sp_memory_chores;

int sp_memory_create(void);
void sp_memory_destroy(void);
size_t sp_memory_size(void);

/* kvmalloc() that fails rather than push the machine out of memory. May sleep. */
void *sp_allocate_gently(size_t size);

/* Refills the reserve and waits for an overdue collection. Sleeps; not for handlers. */
void sp_memory_catch_up(void);
/* The collection that sp_note_collectable() called for is over. */
void sp_memory_note_collection(void);

#endif
