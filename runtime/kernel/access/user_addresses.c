// SPDX-License-Identifier: GPL-2.0-or-later
/* Where the current process has mapped its program and libraries. */
#include <linux/fs.h>
#include <linux/mm.h>

#include "addresses.h"
#include "../mm_lock.h"
#include <spile/providers/uprobe.h>

sp_long sp_probed_file(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);
	sp_u64 offset = 0;

	if (!event->regs || !user_mode(event->regs) ||
	    !sp_read_kernel(&offset,
			    (unsigned long)c->probe + offsetof(struct sp_uprobe_point, offset),
			    sizeof(offset))) {
		sp_fail(c, "this probe is not in a program");
		return 0;
	}
	return (event->function ?: instruction_pointer(event->regs)) - offset;
}

/*
 * Inode numbers differ between a host and its guests or containers, so a file is known by its name
 * and size. Only an unlocked look is safe here, and what it looks at may be freed meanwhile.
 */
static bool is_file(const struct file *file, sp_string name, loff_t size)
{
	struct dentry *dentry;
	struct inode *inode;
	char found[NAME_MAX + 1];
	struct qstr own_name;
	loff_t own_size;

	if (!file || get_kernel_nofault(inode, &file->f_inode) ||
	    get_kernel_nofault(own_size, &inode->i_size) || own_size != size ||
	    get_kernel_nofault(dentry, &file->f_path.dentry) ||
	    copy_from_kernel_nofault(&own_name, &dentry->d_name, sizeof(own_name)))
		return false;
	return own_name.len == name.length && name.length <= NAME_MAX &&
	       !copy_from_kernel_nofault(found, own_name.name, name.length) &&
	       !memcmp(found, name.bytes, name.length);
}

static unsigned long find_library(struct mm_struct *mm, sp_string name, loff_t size)
{
	struct vm_area_struct *vma;
	VMA_ITERATOR(iterator, mm, 0);

	for_each_vma(iterator, vma)
		if (vma->vm_flags & VM_EXEC && is_file(vma->vm_file, name, size))
			return vma->vm_start - (vma->vm_pgoff << PAGE_SHIFT);
	return 0;
}

sp_long sp_mapped_file(struct sp_context *c, sp_string name, sp_long size, sp_long code_offset)
{
	struct mm_struct *mm = current->mm;
	unsigned long origin = 0;

	if (mm && mm->start_code && is_file(rcu_access_pointer(mm->exe_file), name, size))
		return mm->start_code - code_offset;
	if (mm && !sp_lock_mm(c, mm)) {
		sp_skip(c, SP_SKIP_LOCK);
		return 0;
	}
	if (mm) {
		origin = find_library(mm, name, size);
		sp_unlock_mm(c, mm);
		sp_pace(c, READ_ONCE(mm->map_count));
	}
	if (!origin)
		sp_fail(c, "%.*s is not mapped in process %d, so its variables cannot be read",
			(int)name.length, name.bytes, current->tgid);
	return origin;
}
