/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What architecture code may call in stacks/. */
#ifndef SPILE_KERNEL_ARCH_STACK_HOST_H
#define SPILE_KERNEL_ARCH_STACK_HOST_H

#include "event.h"
#include "../../core/unwind/walk.h"

struct sp_mapping {
	unsigned long start, end;
	u64 offset;		  /* of `start` in the file */
	struct sp_object *object; /* NULL for generated code */
};

/*
 * Finds the current task's executable mapping at `address`, and waits for its tables if the
 * handler may. Gives SP_UNWIND_CONTINUES, SP_UNWIND_BAD_ADDRESS or SP_UNWIND_MAPPINGS_BUSY.
 */
enum sp_unwind_end sp_find_mapping(struct sp_context *c, unsigned long address,
				   struct sp_mapping *mapping);

/* What the current task's stack held at `slot` before the trampoline's address; or 0. */
u64 sp_replaced_return_address(u64 slot);

#endif
