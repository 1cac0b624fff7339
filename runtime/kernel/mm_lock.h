/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The read lock on a process's memory areas, for handlers. */
#ifndef SPILE_KERNEL_MM_LOCK_H
#define SPILE_KERNEL_MM_LOCK_H

#include "provider.h"

/* Polls for at most `patience` jiffies, since a program can keep its own lock for ever. */
bool sp_wait_for_mm_lock(struct mm_struct *mm, unsigned long patience);

/* Waits only if the handler may sleep. False if the areas are being changed. */
bool sp_lock_mm(const struct sp_context *c, struct mm_struct *mm);
void sp_unlock_mm(const struct sp_context *c, struct mm_struct *mm);

/* Unlocking may be put off. This waits for that, before the module goes. */
void sp_wait_for_mm_unlocks(void);

#endif
