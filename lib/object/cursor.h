/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bounds-checked reads of little-endian data. Past the end, they return 0 and set `failed`. */
#ifndef SPILE_OBJECT_CURSOR_H
#define SPILE_OBJECT_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cursor {
	const uint8_t *next, *end;
	bool failed;
};

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->end - cursor->next;
}

static inline void cursor_skip(struct cursor *cursor, uint64_t size)
{
	cursor->failed |= size > cursor_left(cursor);
	cursor->next = cursor->failed ? cursor->end : cursor->next + size;
}

/* A cursor that starts `distance` bytes further on. */
static inline struct cursor cursor_at(struct cursor cursor, uint64_t distance)
{
	cursor_skip(&cursor, distance);
	return cursor;
}

static inline uint64_t cursor_unsigned(struct cursor *cursor, unsigned size)
{
	const uint8_t *bytes = cursor->next;
	uint64_t value = 0;

	cursor_skip(cursor, size);
	for (unsigned i = size; !cursor->failed && i--;)
		value = value << 8 | bytes[i];
	return value;
}

static inline uint64_t cursor_leb128(struct cursor *cursor, bool is_signed)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint64_t byte = cursor_unsigned(cursor, 1);

		value |= (byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return is_signed && (byte & 0x40) ? value | ~0ULL << shift << 7 : value;
	}
	cursor_skip(cursor, UINT64_MAX);
	return 0;
}

#endif
