// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading memory that may not be there. */
#include <linux/pagemap.h>
#include <linux/uaccess.h>
#include <linux/userfaultfd_k.h>

#include "arch/cpu.h"
#include "fuse.h"
#include "mm_lock.h"

/* Reading a device's register can change its state, or raise an abort that has no fixup. */
bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	for (u64 at = address; !sp_script.guru && at - address < size; at = (at | ~PAGE_MASK) + 1)
		if (sp_is_device_memory(at))
			return false;
	return !copy_from_kernel_nofault(to, (const void *)(unsigned long)address, size);
}

/*
 * No reference is taken, since dropping one can free the page, which is not safe in every context.
 * A copy counts only if the cache held that folio before and after it.
 */
static bool read_cached(struct xarray *cache, pgoff_t index, void *to, size_t offset, size_t size)
{
	struct folio *folio = xa_load(cache, index);
	const char *bytes;

	if (!folio || xa_is_value(folio) || !folio_test_uptodate(folio))
		return false;
	bytes = page_address(folio_file_page(folio, index));
	smp_rmb();
	if (xa_load(cache, index) != folio || copy_from_kernel_nofault(to, bytes + offset, size))
		return false;
	smp_rmb();
	return xa_load(cache, index) == folio;
}

/* Only in a private mapping that was never written is the file's page sure to be the task's. */
static bool read_file_page(struct vm_area_struct *area, void *to, u64 address, size_t size)
{
	const unsigned long special = VM_SHARED | VM_SPECIAL | VM_HUGETLB;

	return area->vm_file && !area->anon_vma &&
	       (area->vm_flags & (VM_READ | special)) == VM_READ &&
	       read_cached(&area->vm_file->f_mapping->i_pages, linear_page_index(area, address), to,
			   offset_in_page(address), size);
}

/* A fault there waits for some process, which need never answer. */
static bool is_served_by_a_process(struct vm_area_struct *area)
{
	return userfaultfd_armed(area) || sp_is_fuse_file(area->vm_file);
}

static bool read_page(struct sp_context *c, void *to, u64 address, size_t size)
{
	const void __user *from = u64_to_user_ptr(address);
	struct vm_area_struct *area = vma_lookup(current->mm, address);

	if (!area)
		return false;
	if (!sp_copy_from_user_atomic(to, from, size))
		return true;
	if (!c->may_sleep || is_served_by_a_process(area))
		return read_file_page(area, to, address, size);
	/* It keeps the lock, so the area that faults is the one that was examined. */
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
