/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory behind sp_alloc(). */
#ifndef SPILE_KERNEL_MEMORY_H
#define SPILE_KERNEL_MEMORY_H

#include "kvalloc.h"
#include "provider.h"

/* Flags; nonzero while sp_memory_catch_up() has work to do. */
extern unsigned long sp_memory_pending;

int sp_memory_create(void);
void sp_memory_destroy(void);

/* sp_try_alloc() outside a handler. */
void *sp_provider_alloc(size_t size, bool may_sleep);

/* Refills the reserve and waits for an overdue collection. Sleeps; not for handlers. */
void sp_memory_catch_up(void);
/* The collection that sp_note_collectable() called for is over. */
void sp_memory_note_collection(void);

#endif
