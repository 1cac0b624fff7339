// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads objects and strings in V8's heap, also while the collector is moving them. */
#include "v8.h"

#define TAG_MASK 3 /* a weak pointer has both bits */
#define MAP_INSTANCE_TYPE 12

/* The instance type of a string is a set of flags. */
#define FIRST_NONSTRING_TYPE 0x80
#define REPRESENTATION_MASK 7
#define IS_ONE_BYTE 0x08
#define IS_UNCACHED 0x10
enum {
	SEQUENTIAL,
	CONS,
	EXTERNAL,
	SLICED,
	THIN = 5
};

#define STRING_LENGTH 12
#define STRING_FIRST 16	 /* the characters, or the string that has the first of them */
#define STRING_SECOND 24 /* the rest of a cons, the start of a slice, or external characters */

#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
#define SURROGATE_BITS 10

struct sp_v8_object sp_v8_object(struct sp_interp_walk *walk, sp_u64 value)
{
	sp_u64 address = value & ~(sp_u64)TAG_MASK, map;

	if (!sp_v8_is_pointer(value))
		return (struct sp_v8_object){ 0, SP_V8_NO_TYPE };
	/* Once the collector has copied an object, it puts the new address in place of the map. */
	map = sp_interp_peek(walk, address);
	if (!sp_v8_is_pointer(map)) {
		address = map;
		map = sp_interp_peek(walk, address);
	}
	if (!sp_interp_check(walk, (map & TAG_MASK) == 1))
		return (struct sp_v8_object){ 0, SP_V8_NO_TYPE };
	return (struct sp_v8_object){ address,
				      (sp_u16)sp_interp_peek(walk, map - 1 + MAP_INSTANCE_TYPE) };
}

struct sp_v8_object sp_v8_object_at(struct sp_interp_walk *walk, sp_u64 address)
{
	return sp_v8_object(walk, sp_interp_word(walk, address));
}

struct sp_v8_object sp_v8_field(struct sp_interp_walk *walk, struct sp_v8_object object,
				enum sp_v8_constant offset)
{
	return sp_v8_object_at(walk, object.address + sp_v8_constant(walk, offset));
}

sp_u32 sp_v8_string_length(struct sp_interp_walk *walk, struct sp_v8_object string)
{
	return string.type < FIRST_NONSTRING_TYPE
		       ? sp_interp_integer(walk, string.address + STRING_LENGTH, 4)
		       : 0;
}

/* Goes from a string that is made of others to the one that has the character at *index. */
static struct sp_v8_object descend(struct sp_interp_walk *walk, struct sp_v8_object string,
				   sp_u32 *index)
{
	const struct sp_v8_object first = sp_v8_object_at(walk, string.address + STRING_FIRST);
	const sp_u32 length = sp_v8_string_length(walk, first);

	if ((string.type & REPRESENTATION_MASK) == SLICED)
		*index += sp_v8_integer_at(walk, string.address + STRING_SECOND);
	if ((string.type & REPRESENTATION_MASK) != CONS || *index < length)
		return first;
	*index -= length;
	return sp_v8_object_at(walk, string.address + STRING_SECOND);
}

struct sp_v8_characters sp_v8_characters(struct sp_interp_walk *walk, struct sp_v8_object string,
					 sp_u32 index)
{
	struct sp_v8_characters found = { .count = ~0U, .width = 1 };

	for (;; string = descend(walk, string, &index)) {
		const sp_u32 length = sp_v8_string_length(walk, string);
		const sp_u32 representation = string.type & REPRESENTATION_MASK;

		if (!sp_interp_check(walk, index < length))
			return (struct sp_v8_characters){ .width = 1 };
		if (found.count > length - index)
			found.count = length - index;
		if (representation == SEQUENTIAL || representation == EXTERNAL)
			break;
	}
	found.width = string.type & IS_ONE_BYTE ? 1 : 2;
	found.address = string.address + STRING_FIRST;
	/* Only a call of the embedder would give the characters of an uncached string. */
	if (string.type & EXTERNAL && sp_interp_check(walk, !(string.type & IS_UNCACHED)))
		found.address = sp_interp_word(walk, string.address + STRING_SECOND);
	found.address += (sp_u64)index * found.width;
	return found;
}

/* `high` is the first half of a surrogate pair, or 0. It returns the next one. */
static sp_u32 put_code_unit(struct sp_interp_text *text, sp_u32 high, sp_u32 unit)
{
	if (high && (unit ^ LOW_SURROGATE) >> SURROGATE_BITS == 0) {
		sp_interp_put_character(text, 0x10000 + ((high ^ HIGH_SURROGATE) << SURROGATE_BITS |
							 (unit ^ LOW_SURROGATE)));
		return 0;
	}
	if (high)
		sp_interp_put_character(text, high);
	if ((unit ^ HIGH_SURROGATE) >> SURROGATE_BITS == 0)
		return unit;
	sp_interp_put_character(text, unit);
	return 0;
}

void sp_v8_put_string(struct sp_interp_walk *walk, struct sp_interp_text *text,
		      struct sp_v8_object string)
{
	const sp_u32 length = sp_v8_string_length(walk, string);
	struct sp_interp_cursor cursor = { 0 };
	struct sp_v8_characters part = { 0 };
	sp_u32 high = 0, unit;

	for (sp_u32 i = 0; i < length && !text->is_shortened && !sp_interp_failed(walk); i++) {
		if (!cursor.left) {
			part = sp_v8_characters(walk, string, i);
			cursor = (struct sp_interp_cursor){
				.address = part.address, .left = (sp_u64)part.count * part.width
			};
		}
		unit = sp_interp_next_byte(walk, &cursor);
		if (part.width == 2)
			unit |= sp_interp_next_byte(walk, &cursor) << 8;
		high = put_code_unit(text, high, unit);
	}
	if (high)
		sp_interp_put_character(text, high);
}

sp_u64 sp_v8_next_number(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	sp_u64 value = 0;
	sp_u8 byte = 0x80;

	for (sp_u32 shift = 0; byte & 0x80 && sp_interp_check(walk, shift < 64); shift += 7) {
		byte = sp_interp_next_byte(walk, cursor);
		value |= (sp_u64)(byte & 0x7f) << shift;
	}
	return value;
}
