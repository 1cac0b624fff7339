/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as letters, the form in which generated code holds a long table of probe points. */
#ifndef SPILE_PACKED_H
#define SPILE_PACKED_H

#include <spile/types.h>

#define SP_PACKED_BASE 26

/* The most significant digit comes first, and only the last is a capital. */
static inline sp_u64 sp_unpack_number(const char **next)
{
	sp_u64 number = 0;

	while (**next >= 'a')
		number = (number + (*(*next)++ - 'a')) * SP_PACKED_BASE;
	return number + (*(*next)++ - 'A');
}

/*
 * A row lists the columns that it sets, and ends with a 0. Column N is 2N + 1 and a value, or 2N +
 * 2 alone if it keeps the value that it last had. Returns N, or -1 at the row's end.
 */
static inline int sp_unpack_column(const char **next, sp_u64 *values)
{
	sp_u64 code = sp_unpack_number(next);

	if (code % 2)
		values[code / 2] = sp_unpack_number(next);
	return (int)((code + 1) / 2) - 1;
}

#endif
