// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads numbers from the target's memory. */
#include <linux/bitops.h>
#include <linux/mm.h>

#include "memory.h"

bool sp_copy_from(struct sp_context *c, enum sp_space space, void *to, u64 address, size_t size)
{
	if (sp_is_user_address(space, address))
		return sp_read_user(c, to, address, size);
	return sp_read_kernel(to, address, size);
}

static bool copy_number(struct sp_context *c, enum sp_space space, u64 address, sp_long size,
			sp_long *number)
{
	u64 bytes = size < 0 ? -(u64)size : size;
	__le64 bits = 0;

	*number = 0;
	if (!bytes || bytes > sizeof(bits) || !sp_copy_from(c, space, &bits, address, bytes))
		return false;
	*number = le64_to_cpu(bits);
	if (size < 0)
		*number = sign_extend64(*number, bytes * BITS_PER_BYTE - 1);
	return true;
}

sp_long sp_read_number(struct sp_context *c, sp_long space, sp_long address, sp_long size)
{
	sp_long number;

	if (!copy_number(c, space, address, size, &number))
		sp_fail(c, "read fault at 0x%llx", address);
	return number;
}

sp_long sp_load_kernel(struct sp_context *c, sp_long address, sp_long size)
{
	return sp_read_number(c, SP_EITHER_SPACE, address, size);
}

sp_long sp_load_user(struct sp_context *c, sp_long address, sp_long size)
{
	return sp_read_number(c, SP_USER_SPACE, address, size);
}

sp_long sp_peek_kernel(struct sp_context *c, sp_long address, sp_long size)
{
	sp_long number;

	copy_number(c, SP_EITHER_SPACE, address, size, &number);
	return number;
}

sp_long sp_peek_user(struct sp_context *c, sp_long address, sp_long size)
{
	sp_long number;

	copy_number(c, SP_USER_SPACE, address, size, &number);
	return number;
}

/* Only the first and last bytes are tested, since an object seldom spans more than two pages. */
sp_long sp_is_readable(struct sp_context *c, sp_long space, sp_long address, sp_long size)
{
	u8 byte;

	return sp_copy_from(c, space, &byte, address, 1) &&
	       (size <= 1 || sp_copy_from(c, space, &byte, (u64)address + size - 1, 1));
}
