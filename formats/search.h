/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Binary search in tables whose rows have a 32-bit key. */
#ifndef SPILE_FORMATS_SEARCH_H
#define SPILE_FORMATS_SEARCH_H

#include "formats/freestanding.h"

/* How many of the rows, which are in order of their keys, have a key of at most `wanted`. */
static inline sp_u32 sp_count_up_to(const sp_u32 *first_key, sp_size row_size, sp_u32 count,
				    sp_u64 wanted)
{
	sp_u32 low = 0, high = count;

	while (low < high) {
		sp_u32 middle = low + (high - low) / 2;

		if (*(const sp_u32 *)((const char *)first_key + middle * row_size) <= wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#endif
