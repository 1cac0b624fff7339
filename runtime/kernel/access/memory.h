/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for reading and writing the target's memory. */
#ifndef SPILE_KERNEL_ACCESS_MEMORY_H
#define SPILE_KERNEL_ACCESS_MEMORY_H

#include "../provider.h"

/* The tapset passes these as numbers. */
enum sp_space {
	SP_EITHER_SPACE, /* by address: kernel types describe user memory too */
	SP_USER_SPACE,
	SP_KERNEL_SPACE,
};

static inline bool sp_is_user_address(enum sp_space space, u64 address)
{
	return space == SP_USER_SPACE || (space == SP_EITHER_SPACE && address < TASK_SIZE_MAX);
}

bool sp_copy_from(struct sp_context *c, enum sp_space space, void *to, u64 address, size_t size);

/* `word` with `width` of its bits, from bit `shift`, replaced by the low ones of `part`. */
static inline u64 sp_replace_bits(u64 word, unsigned int shift, unsigned int width, u64 part)
{
	u64 mask = GENMASK_ULL(shift + width - 1, shift);

	return (word & ~mask) | (part << shift & mask);
}

static inline bool sp_bits_fit_word(sp_long shift, sp_long width)
{
	return shift >= 0 && shift < 64 && width > 0 && width <= 64 - shift;
}

#endif
