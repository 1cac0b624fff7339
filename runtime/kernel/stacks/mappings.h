/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a user address to its mapping and object, in any context. See also sp_find_mapping(). */
#ifndef SPILE_KERNEL_STACKS_MAPPINGS_H
#define SPILE_KERNEL_STACKS_MAPPINGS_H

#include "vma_cache.h"
#include "../arch/stacks.h"

/* A process, as lookups need it. */
struct sp_address_space {
	u64 id;		      /* from sp_address_space_id() */
	struct mm_struct *mm; /* NULL if it is not pinned; only the VMA cache is used then */
	struct pid *process;
};

static inline struct sp_address_space sp_current_address_space(void)
{
	return (struct sp_address_space){ sp_address_space_id(&current->mm->context), current->mm,
					  task_tgid(current) };
}

/* As sp_find_mapping(), for any process. */
enum sp_unwind_end sp_find_mapping_in(struct sp_context *c, const struct sp_address_space *space,
				      unsigned long address, struct sp_mapping *mapping);

#endif
