// SPDX-License-Identifier: GPL-2.0-or-later
/* The dentry of a deleted or overwritten name keeps that name and its parent. */
#include <linux/mm.h>

#include "replaced_files.h"
#include "../compat.h"
#include "../targets.h"

static bool was_named(struct dentry *dentry, const struct dentry *parent, const char *name)
{
	bool matches;

	if (!d_unlinked(dentry))
		return false;
	spin_lock(&dentry->d_lock);
	matches = dentry->d_parent == parent && strcmp(dentry->d_name.name, name) == 0;
	spin_unlock(&dentry->d_lock);
	return matches;
}

/* The caller holds the lock on the memory areas. */
static struct file *find_in(struct mm_struct *mm, struct file *file, const char *name)
{
	const struct dentry *parent = READ_ONCE(file->f_path.dentry->d_parent);

	for (struct vm_area_struct *vma = find_vma(mm, 0); vma; vma = find_vma(mm, vma->vm_end)) {
		struct dentry *dentry = vma->vm_file && (vma->vm_flags & VM_EXEC)
						? sp_file_user_path(vma->vm_file)->dentry
						: NULL;

		if (dentry && d_inode(dentry) != file_inode(file) &&
		    was_named(dentry, parent, name))
			return get_file(vma->vm_file);
	}
	return NULL;
}

struct file *sp_find_replaced_file(struct file *file, pid_t *process_id)
{
	struct task_struct *process;
	struct name_snapshot name;
	struct file *found = NULL;

	take_dentry_name_snapshot(&name, file->f_path.dentry);
	rcu_read_lock();
	for_each_process(process) {
		if (!sp_is_in_scope(process))
			continue;
		task_lock(process); /* which keeps its memory */
		if (process->mm && mmap_read_trylock(process->mm)) {
			found = find_in(process->mm, file, name.name.name);
			mmap_read_unlock(process->mm);
		}
		task_unlock(process);
		*process_id = task_pid_vnr(process);
		if (found)
			break;
	}
	rcu_read_unlock();
	release_dentry_name_snapshot(&name);
	return found;
}
