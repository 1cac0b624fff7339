/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The type of a script's strings. */
#ifndef SPILE_TYPES_H
#define SPILE_TYPES_H

#include "formats/types.h"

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
