/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For walkers that find their state by trying the values of registers, and checking each. */
#ifndef SPILE_CORE_INTERPRETERS_GUESS_H
#define SPILE_CORE_INTERPRETERS_GUESS_H

#include "walker.h"

/* It spares a guess the cost of a page fault. */
static inline bool sp_interp_may_be_pointer(sp_u64 value)
{
	return value >= 0x1000 && !(value >> 56) && value % 4 == 0;
}

/* Whether a guess holds and could be read. It forgets any failure, even an earlier one. */
static inline bool sp_interp_guessed(struct sp_interp_walk *walk, bool holds)
{
	holds = holds && !sp_interp_failed(walk);
	sp_interp_recover(walk);
	return holds;
}

/* An aligned integer of 1, 2 or 4 bytes that the cache need not keep; see sp_interp_peek(). */
static inline sp_u32 sp_interp_peek_integer(struct sp_interp_walk *walk, sp_u64 address,
					    sp_u32 size)
{
	return sp_interp_peek(walk, address & ~7ULL) >> address % 8 * 8 & ((1ULL << 8 * size) - 1);
}

#endif
