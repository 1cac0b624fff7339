/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The mmap read lock, for handlers. */
#ifndef SPILE_KERNEL_MM_LOCK_H
#define SPILE_KERNEL_MM_LOCK_H

#include "provider.h"

/* Polls for at most `timeout` jiffies, since a process can keep its own lock held for ever. */
bool sp_wait_for_mm_lock(struct mm_struct *mm, unsigned long timeout);

/* Waits only if the handler may sleep. False if the lock cannot be taken. */
bool sp_lock_mm(const struct sp_context *c, struct mm_struct *mm);
void sp_unlock_mm(const struct sp_context *c, struct mm_struct *mm);

int sp_mm_lock_create(void);
/* Waits for the unlocking that was deferred to an interrupt. Nothing may take the lock any more. */
void sp_mm_lock_destroy(void);

#endif
