/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Comparing and hashing short runs of bytes a word at a time. The kernel's memcmp() takes a byte
 * at a time, and these are on the path of every array access.
 */
#ifndef SPILE_CORE_BASE_BYTES_H
#define SPILE_CORE_BASE_BYTES_H

#include "platform.h"

#define SP_WORD sizeof(sp_u64)
#define SP_HALF_WORD sizeof(sp_u32)

static inline sp_size sp_round_up(sp_size size, sp_size power_of_two)
{
	return (size + power_of_two - 1) & ~(power_of_two - 1);
}

static SP_ALWAYS_INLINE sp_u64 sp_load_word(const char *bytes)
{
	sp_u64 word;

	__builtin_memcpy(&word, bytes, sizeof(word));
	return word;
}

static SP_ALWAYS_INLINE sp_u32 sp_load_half_word(const char *bytes)
{
	sp_u32 half;

	__builtin_memcpy(&half, bytes, sizeof(half));
	return half;
}

/* The last word of a run, or all of a shorter one. It reads nothing outside the run. */
static SP_ALWAYS_INLINE sp_u64 sp_load_tail(const char *bytes, sp_size size)
{
	if (size >= SP_WORD)
		return sp_load_word(bytes + size - SP_WORD);
	if (size >= SP_HALF_WORD)
		return (sp_u64)sp_load_half_word(bytes) << 32 |
		       sp_load_half_word(bytes + size - SP_HALF_WORD);
	if (!size)
		return 0;
	return (sp_u8)bytes[0] << 16 | (sp_u8)bytes[size / 2] << 8 | (sp_u8)bytes[size - 1];
}

/* From the end, so that it needs no register but `size`. The last step may overlap another. */
static SP_ALWAYS_INLINE bool sp_same_bytes(const char *left, const char *right, sp_size size)
{
	if (size >= SP_WORD) {
		for (; size > SP_WORD; size -= SP_WORD)
			if (sp_load_word(left + size - SP_WORD) !=
			    sp_load_word(right + size - SP_WORD))
				return false;
		return sp_load_word(left) == sp_load_word(right);
	}
	if (size >= SP_HALF_WORD)
		return sp_load_half_word(left) == sp_load_half_word(right) &&
		       sp_load_half_word(left + size - SP_HALF_WORD) ==
			       sp_load_half_word(right + size - SP_HALF_WORD);
	for (; size; size--)
		if (left[size - 1] != right[size - 1])
			return false;
	return true;
}

/* Folding the whole product lets every bit of the word reach the low bits that pick a bucket. */
static SP_ALWAYS_INLINE sp_u64 sp_hash_word(sp_u64 hash, sp_u64 word)
{
	const sp_u64 mixed = hash ^ word, multiplier = 0x9e3779b97f4a7c15;

	/* GCC would keep a 128-bit variable on the stack. */
	return mixed * multiplier ^ (sp_u64)((unsigned __int128)mixed * multiplier >> 64);
}

static SP_ALWAYS_INLINE sp_u64 sp_hash_bytes(sp_u64 hash, const char *bytes, sp_size size)
{
	for (sp_size at = SP_WORD; at < size; at += SP_WORD)
		hash = sp_hash_word(hash, sp_load_word(bytes + at - SP_WORD));
	return sp_hash_word(hash, sp_load_tail(bytes, size)) + size;
}

/* The runs may overlap, and an empty one may be at a null pointer. */
static inline void sp_move_bytes(char *to, const char *from, sp_size size)
{
	if (size)
		memmove(to, from, size);
}

#endif
