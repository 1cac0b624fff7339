/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Handlers in interrupts cannot wait for unwind tables. So a task that maps a file whose tables are
 * not loaded is stalled on its way back to user mode, before it can run that code.
 */
#ifndef SPILE_KERNEL_STACKS_STALL_H
#define SPILE_KERNEL_STACKS_STALL_H

#include "objects.h"

/* How many tasks can be on their way to a stall at once. Any more run on without one. */
#define SP_MAX_QUEUED_STALLS 64

void sp_stalls_open(void);
/* Call sp_table_waits_disable() first. A queued stall pins the module until it runs. */
void sp_stalls_close(void);

/* Whether the current task should wait for `object`, which may be NULL. Any context. */
bool sp_stall_is_needed(const struct sp_object *object);
/* Queues a stall for the current task. Task context only; it does not sleep. */
void sp_stall_current(const struct sp_object *object);

#endif
