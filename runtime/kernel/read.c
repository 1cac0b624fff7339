// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading memory that may not be there. */
#include <linux/pagemap.h>
#include <linux/uaccess.h>
#include <linux/userfaultfd_k.h>

#include "arch/cpu.h"
#include "fuse.h"
#include "mm_lock.h"
#include "read.h"

/* Reading a device's register can change its state, or raise an abort that has no fixup. */
bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	for (u64 at = address; !sp_script.guru && at - address < size; at = (at | ~PAGE_MASK) + 1)
		if (sp_is_device_memory(at))
			return false;
	return !copy_from_kernel_nofault(to, (const void *)(unsigned long)address, size);
}

/* The address of the page at `index`, or NULL. `entry` is what the page cache has there. */
static const char *page_bytes(void *entry, pgoff_t index)
{
#ifdef SP_HAVE_FOLIOS
	return folio_test_uptodate(entry) ? page_address(folio_file_page(entry, index)) : NULL;
#else
	struct page *head = entry;

	return PageUptodate(head) ? page_address(head + (index & (compound_nr(head) - 1))) : NULL;
#endif
}

/*
 * No reference is taken, since dropping one can free the page, which is not safe in every context.
 * So a copy is valid only if the cache held the same page before and after it.
 */
static bool read_cached(struct xarray *cache, pgoff_t index, void *to, size_t offset, size_t size)
{
	void *entry = xa_load(cache, index);
	const char *bytes = entry && !xa_is_value(entry) ? page_bytes(entry, index) : NULL;

	if (!bytes)
		return false;
	smp_rmb();
	if (xa_load(cache, index) != entry || copy_from_kernel_nofault(to, bytes + offset, size))
		return false;
	smp_rmb();
	return xa_load(cache, index) == entry;
}

bool sp_read_page_cache(struct file *file, loff_t position, void *to, size_t size)
{
	return read_cached(&file->f_mapping->i_pages, position >> PAGE_SHIFT, to,
			   offset_in_page(position), size);
}

/* Only in a private mapping that was never written is the file's page sure to be the task's. */
static bool read_file_page(struct vm_area_struct *vma, void *to, u64 address, size_t size)
{
	const unsigned long special = VM_SHARED | VM_SPECIAL | VM_HUGETLB;

	return vma->vm_file && !vma->anon_vma && (vma->vm_flags & (VM_READ | special)) == VM_READ &&
	       read_cached(&vma->vm_file->f_mapping->i_pages, linear_page_index(vma, address), to,
			   offset_in_page(address), size);
}

/* A fault there waits for some process, which need never answer. */
static bool is_served_by_a_process(struct vm_area_struct *vma)
{
	return userfaultfd_armed(vma) || sp_is_fuse_file(vma->vm_file);
}

static bool read_page(struct sp_context *c, void *to, u64 address, size_t size)
{
	const void __user *from = u64_to_user_ptr(address);
	struct vm_area_struct *vma = vma_lookup(current->mm, address);

	if (!vma)
		return false;
	if (!sp_copy_from_user_atomic(to, from, size))
		return true;
	if (!c->may_sleep || is_served_by_a_process(vma))
		return read_file_page(vma, to, address, size);
	/* This does not drop the mmap lock, so the VMA that faults is the one that was examined. */
	return !fixup_user_fault(current->mm, address, 0, NULL) &&
	       !sp_copy_from_user_atomic(to, from, size);
}

/* A constant that a program passes on is often in a page that it never touched. */
static noinline bool read_absent(struct sp_context *c, char *to, u64 address, size_t size)
{
	bool is_read = true;

	if (!sp_lock_mm(c, current->mm))
		return false;
	for (size_t piece; is_read && size; to += piece, address += piece, size -= piece) {
		piece = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));
		is_read = read_page(c, to, address, piece);
	}
	sp_unlock_mm(c, current->mm);
	return is_read;
}

bool sp_read_user(struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	const void __user *from = u64_to_user_ptr(address);

	if (!current->mm)
		return false;
	/* Either refuses an address outside user space. The kernel's _nofault copy takes a lock. */
	return !sp_copy_from_user_atomic(to, from, size) || read_absent(c, to, address, size);
}
