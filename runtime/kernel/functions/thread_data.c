// SPDX-License-Identifier: GPL-2.0-or-later
/* The variables of a thread's process, by address: their values and their names. */
#include <linux/sched/mm.h>

#include "../tasks.h"
#include "../compat.h"
#include "../mm_lock.h"
#include "../stacks/mappings.h"
#include "../stacks/task_memory.h"
#include "../stacks/text.h"

/* A library's data is at most this many mappings above its code. */
#define MOST_MAPPINGS 8

sp_long sp_tid_user_int32(struct sp_context *c, sp_long tid, sp_long address)
{
	const struct mm_struct *mm;
	struct task_struct *task;
	bool is_read;
	pgd_t *root;
	s32 value;

	rcu_read_lock();
	task = sp_find_task(tid);
	mm = task ? READ_ONCE(task->mm) : NULL;
	is_read = mm && sp_read_kernel(&root, (unsigned long)&mm->pgd, sizeof(root)) &&
		  sp_read_by_page_tables(root, &value, address, sizeof(value));
	/* The mm is not pinned, so the value counts only if the thread has kept it. */
	smp_rmb();
	is_read = is_read && READ_ONCE(task->mm) == mm;
	rcu_read_unlock();
	return is_read ? value : 0;
}

/* An address in the code of the file that `data` maps, or 0. */
static unsigned long code_before(struct mm_struct *mm, struct vm_area_struct *data)
{
	struct vm_area_struct *vma = vma_lookup(mm, mm->start_code);

	/* The kernel leaves holes between a program's segments; ld.so leaves none. */
	if (vma && vma->vm_file == data->vm_file && (vma->vm_flags & VM_EXEC))
		return vma->vm_start;
	vma = data;
	for (int i = 0; vma && vma->vm_file == data->vm_file && i < MOST_MAPPINGS; i++) {
		if (vma->vm_flags & VM_EXEC)
			return vma->vm_start;
		vma = vma_lookup(mm, vma->vm_start - 1);
	}
	return 0;
}

/* Gives code_before() for an address, and its offset in that file, as if .bss were in the file. */
static unsigned long locate(struct sp_context *c, struct mm_struct *mm, unsigned long address,
			    u64 *offset)
{
	struct vm_area_struct *vma;
	unsigned long code = 0;

	if (!sp_lock_mm(c, mm))
		return 0;
	vma = vma_lookup(mm, address);
	if (vma && !vma->vm_file)
		vma = vma_lookup(mm, vma->vm_start - 1);
	if (vma && vma->vm_file) {
		*offset = ((u64)vma->vm_pgoff << PAGE_SHIFT) + (address - vma->vm_start);
		code = code_before(mm, vma);
	}
	sp_unlock_mm(c, mm);
	return code;
}

static sp_string name_in(struct sp_context *c, const struct sp_address_space *space, u64 address)
{
	struct sp_named_frame named = { .is_exact = true };
	struct sp_mapping mapping;
	u64 offset;
	const unsigned long code = locate(c, space->mm, address, &offset);

	if (!code || sp_find_mapping_in(c, space, code, &mapping) != SP_UNWIND_CONTINUES ||
	    !mapping.object ||
	    !sp_name_from_symbols(&named, sp_object_table(mapping.object, SP_TABLE_SYMBOLS),
				  offset - mapping.object->key.range.start))
		return SP_EMPTY;
	if (named.offset)
		return sp_string_printf(c, "%s+0x%llx", named.function, named.offset);
	return sp_string_printf(c, "%s", named.function);
}

sp_string sp_tid_udataname(struct sp_context *c, sp_long tid, sp_long address)
{
	struct sp_address_space space = {};
	struct task_struct *task;
	sp_string name;

	if (tid == current->pid && current->mm) {
		space = sp_current_address_space();
		return name_in(c, &space, address);
	}
	/* Dropping the reference to another process's mm may sleep. */
	if (!c->may_sleep)
		return SP_EMPTY;
	rcu_read_lock();
	task = sp_find_task(tid);
	space.mm = task ? get_task_mm(task) : NULL;
	if (space.mm)
		space.process = get_pid(task_tgid(task));
	rcu_read_unlock();
	if (!space.mm)
		return SP_EMPTY;
	space.id = sp_address_space_id(&space.mm->context);
	name = space.process ? name_in(c, &space, address) : SP_EMPTY;
	mmput(space.mm);
	put_pid(space.process);
	return name;
}
