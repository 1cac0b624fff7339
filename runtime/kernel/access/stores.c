// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes to the target's memory, which only guru mode allows. */
#include <linux/uaccess.h>

#include "memory.h"

/* copy_to_kernel_nofault() is not exported. A word is written with one store, so it cannot tear. */
static bool copy_to_kernel(u64 address, const void *from, size_t size)
{
	char *to = (char *)(unsigned long)address;

	if (address < TASK_SIZE_MAX)
		return false;
	pagefault_disable();
	if (size == sizeof(u64))
		__put_kernel_nofault(to, from, u64, fault);
	else if (size == sizeof(u32))
		__put_kernel_nofault(to, from, u32, fault);
	else if (size == sizeof(u16))
		__put_kernel_nofault(to, from, u16, fault);
	else
		for (size_t i = 0; i < size; i++)
			__put_kernel_nofault(to + i, (const char *)from + i, u8, fault);
	pagefault_enable();
	return true;
fault:
	pagefault_enable();
	return false;
}

static bool copy_to_task(struct sp_context *c, u64 address, const void *from, size_t size)
{
	void __user *to = u64_to_user_ptr(address);
	unsigned long left;
	u8 byte;

	/* The read also checks that this CPU is not in the middle of switching address spaces. */
	if (!sp_read_user(c, &byte, address, 1))
		return false;
	if (c->may_sleep)
		return !copy_to_user(to, from, size);
	/*
	 * copy_to_user_nofault() takes a lock to check `from`, which is not safe in an interrupt.
	 */
	pagefault_disable();
	left = access_ok(to, size) ? raw_copy_to_user(to, from, size) : size;
	pagefault_enable();
	return !left;
}

static void store(struct sp_context *c, enum sp_space space, u64 address, const void *from,
		  size_t size)
{
	if (!size || sp_stopped(c))
		return;
	if (sp_is_user_address(space, address) ? !copy_to_task(c, address, from, size)
					       : !copy_to_kernel(address, from, size))
		sp_fail(c, "write fault at 0x%llx", address);
}

sp_long sp_store_bits(struct sp_context *c, sp_long space, sp_long address, sp_long shift,
		      sp_long width, sp_long value)
{
	size_t size;
	u64 old = 0;
	__le64 bits;

	if (!sp_bits_fit_word(shift, width)) {
		sp_fail(c, "%lld bits from bit %lld do not fit in a word", width, shift);
		return 0;
	}
	size = BITS_TO_BYTES(shift + width);
	if (width != size * BITS_PER_BYTE)
		old = sp_read_number(c, space, address, size);
	bits = cpu_to_le64(sp_replace_bits(old, shift, width, value));
	store(c, space, address, &bits, size);
	return value;
}

/* At most `limit` bytes of the text are stored, and then a NUL. */
void sp_store_text(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
		   sp_string text)
{
	size_t length = clamp_t(sp_long, limit, 0, text.length);

	store(c, space, address, text.bytes, length);
	store(c, space, (u64)address + length, "", 1);
}
