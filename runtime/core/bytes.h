/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Comparing and hashing short runs of bytes a word at a time. The kernel's memcmp() takes a byte
 * at a time, and these are on the path of every array access.
 */
#ifndef SPILE_CORE_BYTES_H
#define SPILE_CORE_BYTES_H

#include "platform.h"

#define SP_ALWAYS_INLINE inline __attribute__((__always_inline__))
#define SP_WORD sizeof(sp_u64)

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

/* The last word of a run, or all of a shorter one. It reads nothing outside the run. */
static SP_ALWAYS_INLINE sp_u64 sp_load_tail(const char *bytes, sp_size size)
{
	sp_u32 first, last;

	if (size >= SP_WORD)
		return sp_load_word(bytes + size - SP_WORD);
	if (size >= sizeof(first)) {
		__builtin_memcpy(&first, bytes, sizeof(first));
		__builtin_memcpy(&last, bytes + size - sizeof(last), sizeof(last));
		return (sp_u64)first << 32 | last;
	}
	if (!size)
		return 0;
	return (sp_u8)bytes[0] << 16 | (sp_u8)bytes[size / 2] << 8 | (sp_u8)bytes[size - 1];
}

static SP_ALWAYS_INLINE bool sp_same_bytes(const char *left, const char *right, sp_size size)
{
	for (sp_size at = SP_WORD; at < size; at += SP_WORD)
		if (sp_load_word(left + at - SP_WORD) != sp_load_word(right + at - SP_WORD))
			return false;
	return sp_load_tail(left, size) == sp_load_tail(right, size);
}

/* Folding the whole product lets every bit of the word reach the low bits that pick a bucket. */
static SP_ALWAYS_INLINE sp_u64 sp_hash_word(sp_u64 hash, sp_u64 word)
{
	unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;

	return (sp_u64)product ^ (sp_u64)(product >> 64);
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
