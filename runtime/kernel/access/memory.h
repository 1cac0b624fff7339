/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Entry points that read and write the target's memory. A negative size means a signed number. */
#ifndef SPILE_KERNEL_ACCESS_MEMORY_H
#define SPILE_KERNEL_ACCESS_MEMORY_H

#include "../provider.h"

/* The tapset passes these as numbers. */
enum sp_space {
	SP_EITHER_SPACE, /* whichever the address is in: the kernel's types describe user memory too
			  */
	SP_USER_SPACE,
	SP_KERNEL_SPACE,
};

static inline bool sp_is_user_address(enum sp_space space, u64 address)
{
	return space == SP_USER_SPACE || (space == SP_EITHER_SPACE && address < TASK_SIZE_MAX);
}

bool sp_copy_from(struct sp_context *c, enum sp_space space, void *to, u64 address, size_t size);

/* numbers.c. A peek gives 0 for a bad address. */
sp_long sp_read_number(struct sp_context *c, sp_long space, sp_long address, sp_long size);
sp_long sp_load_kernel(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_load_user(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_peek_kernel(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_peek_user(struct sp_context *c, sp_long address, sp_long size);
sp_long sp_is_readable(struct sp_context *c, sp_long space, sp_long address, sp_long size);

/* stores.c. The first stores `width` bits at bit `shift` of the address, and gives `value`. */
sp_long sp_store_bits(struct sp_context *c, sp_long space, sp_long address, sp_long shift,
		      sp_long width, sp_long value);
void sp_store_text(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
		   sp_string text);

/* strings.c. `limit` counts bytes read, and `shown` bytes of the result; 0 is no limit to that. */
sp_string sp_read_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit);
sp_string sp_read_wide_string(struct sp_context *c, sp_long space, sp_long address,
			      sp_long unit_size);
sp_string sp_quote_string(struct sp_context *c, sp_long space, sp_long address, sp_long limit,
			  sp_long shown);
sp_string sp_quote_buffer(struct sp_context *c, sp_long space, sp_long address, sp_long size,
			  sp_long shown);

/* `whole` with `width` of its bits, from bit `shift`, replaced by the low ones of `part`. */
static inline u64 sp_replace_bits(u64 whole, unsigned int shift, unsigned int width, u64 part)
{
	u64 mask = GENMASK_ULL(shift + width - 1, shift);

	return (whole & ~mask) | (part << shift & mask);
}

static inline bool sp_bits_fit_word(sp_long shift, sp_long width)
{
	return shift >= 0 && shift < 64 && width > 0 && width <= 64 - shift;
}

#endif
