// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading memory that may not be there. */
#include <linux/uaccess.h>

#include "provider.h"

bool sp_read_kernel(void *to, sp_u64 address, sp_size size)
{
	return !copy_from_kernel_nofault(to, (const void *)(unsigned long)address, size);
}

bool sp_read_user(struct sp_context *c, void *to, sp_u64 address, sp_size size)
{
	const void __user *from = u64_to_user_ptr(address);

	if (!current->mm || !access_ok(from, size))
		return false;
	/* copy_from_user_nofault() takes a lock to check `to`, which an interrupt may not. */
	if (!copy_from_user_nmi(to, from, size))
		return true;
	return c->may_sleep && !copy_from_user(to, from, size);
}
