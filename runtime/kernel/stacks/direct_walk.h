/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the current task's stack with loads, and not with a copy. */
#ifndef SPILE_KERNEL_STACKS_DIRECT_WALK_H
#define SPILE_KERNEL_STACKS_DIRECT_WALK_H

#include "../provider.h"
#include "../../core/unwind/walk.h"

/* Tries a byte at the current task's user stack pointer. */
bool sp_can_copy_from_stack(void);

/*
 * A direct load would read another process's memory if this handler has interrupted a switch of
 * address spaces. Those run with interrupts off, and on x86 the copy fails in one. The answer holds
 * until the handler returns.
 */
static __always_inline bool sp_is_address_space_loaded(void)
{
	return !irqs_disabled() || sp_can_copy_from_stack();
}

/* For sp_unwind_walk.walk_x86_64_directly, if that is true. Any context. */
enum sp_unwind_end sp_walk_x86_64_directly(struct sp_unwind_walk *walk);

#endif
