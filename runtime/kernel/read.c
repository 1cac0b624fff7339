// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading memory that may not be there. */
#include <linux/pagemap.h>
#include <linux/uaccess.h>

#include "mm_lock.h"

bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	return !copy_from_kernel_nofault(to, (const void *)(unsigned long)address, size);
}

/* Only in a private mapping that was never written is the file's page sure to be the task's. */
static bool read_file_page(struct vm_area_struct *area, void *to, u64 address, size_t size)
{
	const unsigned long special = VM_SHARED | VM_SPECIAL | VM_HUGETLB;
	struct page *page;
	bool is_read;

	if (!area || !area->vm_file || area->anon_vma ||
	    (area->vm_flags & (VM_READ | special)) != VM_READ)
		return false;
	page = find_get_page(area->vm_file->f_mapping, linear_page_index(area, address));
	if (!page)
		return false;
	is_read = PageUptodate(page) &&
		  !copy_from_kernel_nofault(to, page_address(page) + offset_in_page(address), size);
	put_page(page);
	return is_read;
}

/* A constant that a program passes to a system call is often in a page that it never touched. */
static bool read_untouched(struct sp_context *c, char *to, u64 address, size_t size)
{
	bool is_read = true;

	if (!(sp_event_of(c)->flags & SP_EVENT_HOLDS_NO_LOCK) || !sp_lock_mm(c, current->mm))
		return false;
	for (size_t piece; is_read && size; to += piece, address += piece, size -= piece) {
		piece = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));
		is_read = !copy_from_user_nmi(to, u64_to_user_ptr(address), piece) ||
			  read_file_page(vma_lookup(current->mm, address), to, address, piece);
	}
	sp_unlock_mm(c, current->mm);
	return is_read;
}

bool sp_read_user(struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	const void __user *from = u64_to_user_ptr(address);

	if (!current->mm || !access_ok(from, size))
		return false;
	/* copy_from_user_nofault() takes a lock to check `to`, which an interrupt may not. */
	if (!copy_from_user_nmi(to, from, size))
		return true;
	return c->may_sleep ? !copy_from_user(to, from, size)
			    : read_untouched(c, to, address, size);
}
