// SPDX-License-Identifier: GPL-2.0-or-later
/* A handler's lookup tries the VMA cache, then the process's VMAs if it can get the mmap lock. */
#include "mappings.h"
#include "table_wait.h"
#include "vma_scan.h"
#include "../mm_lock.h"

static noinline enum sp_unwind_end look_up_vma(struct sp_context *c,
					       const struct sp_address_space *space,
					       unsigned long address, struct sp_mapping *mapping)
{
	struct vm_area_struct *vma;
	bool found;

	if (!space->mm || !sp_lock_mm(c, space->mm)) {
		sp_request_vma_scan(space->process, address);
		return SP_UNWIND_MAPPINGS_BUSY;
	}
	vma = vma_lookup(space->mm, address);
	found = vma && (vma->vm_flags & VM_EXEC);
	if (found)
		sp_register_vma(vma, space->process, mapping);
	if (c->may_sleep)
		sp_vma_cache_grow(space->mm);
	sp_unlock_mm(c, space->mm);
	/* Later stacks will pass through the process's other files, so start loading them now. */
	if (!sp_vma_cache_is_scanned(space->id))
		sp_request_vma_scan(space->process, address);
	return found ? SP_UNWIND_CONTINUES : SP_UNWIND_BAD_ADDRESS;
}

static noinline void handle_missing_tables(const struct sp_context *c, struct sp_mapping *mapping)
{
	if (c->may_sleep)
		sp_wait_for_tables(mapping->object);
	/* Code in a file that is not ELF is treated as generated code. */
	if (!sp_object_is_pending(mapping->object) && mapping->object->is_not_elf)
		mapping->object = NULL;
}

enum sp_unwind_end sp_find_mapping_in(struct sp_context *c, const struct sp_address_space *space,
				      unsigned long address, struct sp_mapping *mapping)
{
	if (!sp_vma_cache_find(space->id, address, mapping)) {
		enum sp_unwind_end end = look_up_vma(c, space, address, mapping);

		if (end != SP_UNWIND_CONTINUES)
			return end;
	}
	if (mapping->object && unlikely(sp_object_end(mapping->object) != SP_UNWIND_CONTINUES))
		handle_missing_tables(c, mapping);
	return SP_UNWIND_CONTINUES;
}

enum sp_unwind_end sp_find_mapping(struct sp_context *c, unsigned long address,
				   struct sp_mapping *mapping)
{
	const struct sp_address_space space = sp_current_address_space();

	return sp_find_mapping_in(c, &space, address, mapping);
}
