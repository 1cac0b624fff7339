/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The script's values, and integer types that mean the same in the kernel and outside it. */
#ifndef SPILE_TYPES_H
#define SPILE_TYPES_H

typedef long long sp_long;
typedef unsigned char sp_u8;
typedef unsigned short sp_u16;
typedef unsigned int sp_u32;
typedef unsigned long long sp_u64;
typedef __SIZE_TYPE__ sp_size;

#ifdef __KERNEL__
#ifndef _LINUX_TYPES_H
typedef _Bool bool;
#endif
#else
#include <stdbool.h>
#include <stddef.h>
#endif

#define sp_likely(condition) __builtin_expect(!!(condition), 1)
#define sp_unlikely(condition) __builtin_expect(!!(condition), 0)
#define SP_PRINTF_LIKE(string, first) __attribute__((__format__(__printf__, string, first)))
#define SP_UNUSED __attribute__((__unused__))

struct sp_backtrace;

/*
 * Text that is not NUL-terminated and holds no NUL, or a backtrace. It is passed by value and owns
 * nothing. All zeros is the empty string.
 */
typedef struct {
	union {
		const char *bytes;
		struct sp_backtrace *backtrace;
	};
	sp_u32 length; /* of `bytes`; 0 for a backtrace */
	sp_u32 stack;  /* 0 for text; else equal in two backtraces exactly if their frames are */
} sp_string;

#define SP_EMPTY ((sp_string){ .bytes = "" })
#define SP_BYTES(start, count) ((sp_string){ .bytes = (start), .length = (count) })
#define SP_TEXT(literal) SP_BYTES(literal, sizeof(literal) - 1)

#endif
