// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks up memory areas at probe time, so that there is no copy of them to keep in step. */
#include <linux/mm.h>
#include <linux/sched/signal.h>

#include "mappings.h"
#include "watch.h"
#include "../arch/stacks.h"
#include "../mm_lock.h"
#include "../targets.h"

/* What a handler spends on learning a process's other mappings ahead of need. */
#define AREAS_PER_SCAN 1024
#define SCANS_PER_TICK 4

void sp_learn_mapping(struct vm_area_struct *vma, struct pid *process, struct sp_mapping *mapping)
{
	*mapping = (struct sp_mapping){ .start = vma->vm_start, .end = vma->vm_end };
	/* Loaders map plain files, privately. Any other executable memory holds generated code. */
	if (vma->vm_file && !(vma->vm_flags & VM_SHARED) &&
	    S_ISREG(file_inode(vma->vm_file)->i_mode)) {
		mapping->object =
			sp_object_of_file(vma->vm_file, file_inode(vma->vm_file), process);
		mapping->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	} else if (sp_is_vdso(vma)) {
		mapping->object = sp_object_of_vdso(vma);
	}
	sp_space_remember(vma->vm_mm, pid_nr(process), mapping);
}

void sp_learn_mappings(struct mm_struct *mm, struct pid *process, unsigned int most_areas)
{
	struct vm_area_struct *vma;
	struct sp_mapping mapping;
	VMA_ITERATOR(iterator, mm, 0);

	for_each_vma(iterator, vma) {
		if (!most_areas--)
			break;
		if (vma->vm_flags & VM_EXEC)
			sp_learn_mapping(vma, process, &mapping);
	}
}

/* More processes than are remembered must not make every walk a scan. Races are harmless. */
static bool scan_is_affordable(void)
{
	static unsigned long tick;
	static unsigned int scans;

	if (READ_ONCE(tick) != jiffies) {
		WRITE_ONCE(tick, jiffies);
		WRITE_ONCE(scans, 0);
	}
	return data_race(scans++) < SCANS_PER_TICK;
}

static noinline enum sp_unwind_end look_up(struct sp_context *c, unsigned long address,
					   struct sp_mapping *mapping)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	bool found;

	if (!sp_lock_mm(c, mm))
		return SP_UNWIND_MAPPINGS_BUSY;
	vma = vma_lookup(mm, address);
	found = vma && (vma->vm_flags & VM_EXEC);
	if (found)
		sp_learn_mapping(vma, task_tgid(current), mapping);
	if (sp_watch_anticipates() && !sp_current_is_staprun() && !sp_is_held_target(current) &&
	    scan_is_affordable() && sp_space_claim_scan(mm, task_tgid_nr(current)))
		sp_learn_mappings(mm, task_tgid(current), AREAS_PER_SCAN);
	sp_unlock_mm(c, mm);
	return found ? SP_UNWIND_CONTINUES : SP_UNWIND_BAD_ADDRESS;
}

static noinline void meet_without_tables(const struct sp_context *c, struct sp_mapping *mapping)
{
	if (c->may_sleep)
		sp_object_wait(mapping->object, SP_PATIENCE);
	if (!sp_object_is_pending(mapping->object) && mapping->object->is_not_elf)
		mapping->object = NULL;
}

enum sp_unwind_end sp_find_mapping(struct sp_context *c, unsigned long address,
				   struct sp_mapping *mapping)
{
	if (!sp_space_find(current->mm, address, mapping)) {
		enum sp_unwind_end end = look_up(c, address, mapping);

		if (end != SP_UNWIND_CONTINUES)
			return end;
	}
	if (mapping->object && unlikely(sp_object_end(mapping->object) != SP_UNWIND_CONTINUES))
		meet_without_tables(c, mapping);
	return SP_UNWIND_CONTINUES;
}
