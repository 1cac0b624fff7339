/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of V8's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_V8_H
#define SPILE_CORE_INTERPRETERS_V8_H

#include "walker.h"
#include "../base/bytes.h"
#include "formats/interpreters/v8.h"

/* All arrays have a length, and then their elements or bytes. */
#define SP_V8_ARRAY_LENGTH 8
#define SP_V8_ARRAY_START 16

#define SP_V8_NO_POSITION (~0U)

/*
 * The `code` of a site is a SharedFunctionInfo. If `extra` is 0, the site has no line. If it is the
 * tagged pointer to some bytecode, `position` is an offset in that. Otherwise it comes from this
 * function, and `position` is the address after an instruction of compiled code.
 */
static inline sp_u64 sp_v8_inlining_level(sp_u32 level)
{
	return 2 * (level + 1ULL);
}

/* An object in the heap. Its type is SP_V8_NO_TYPE, and its address 0, if there is none. */
struct sp_v8_object {
	sp_u64 address; /* without the tag */
	sp_u32 type;
};

/* A place in a function, as an index in its script's text. */
struct sp_v8_place {
	struct sp_v8_object shared;
	sp_u32 position;
};

/* Characters that follow each other in memory. */
struct sp_v8_characters {
	sp_u64 address;
	sp_u32 count, width;
};

static inline sp_u32 sp_v8_constant(const struct sp_interp_walk *walk, enum sp_v8_constant constant)
{
	return ((const struct sp_v8_layout *)walk->layout)->constants[constant];
}

static inline bool sp_v8_is(const struct sp_interp_walk *walk, struct sp_v8_object object,
			    enum sp_v8_constant type)
{
	return object.address && object.type == sp_v8_constant(walk, type);
}

/* A value is a pointer or a small integer, which is in the upper half of its word. */
static inline bool sp_v8_is_pointer(sp_u64 value)
{
	return value & 1;
}

static inline int sp_v8_integer_at(struct sp_interp_walk *walk, sp_u64 address)
{
	return sp_interp_word(walk, address) >> 32;
}

/* In v8_heap.c. */

/* The object that a value points to, where it is now. */
struct sp_v8_object sp_v8_object(struct sp_interp_walk *walk, sp_u64 value);
/* The same for the value at an address. */
struct sp_v8_object sp_v8_object_at(struct sp_interp_walk *walk, sp_u64 address);
struct sp_v8_object sp_v8_field(struct sp_interp_walk *walk, struct sp_v8_object object,
				enum sp_v8_constant offset);
/* 0 if it is no string. */
sp_u32 sp_v8_string_length(struct sp_interp_walk *walk, struct sp_v8_object string);
/* Some of a string's characters, from an index below its length on. It fails if it finds none. */
struct sp_v8_characters sp_v8_characters(struct sp_interp_walk *walk, struct sp_v8_object string,
					 sp_u32 index);
void sp_v8_put_string(struct sp_interp_walk *walk, struct sp_interp_text *text,
		      struct sp_v8_object string);
/* From a table that has seven bits in each byte. */
sp_u64 sp_v8_next_number(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor);

/* In v8_maglev.c. */

/* The exit for a return address. False if the code cannot be deoptimized there. */
bool sp_v8_find_safepoint(struct sp_interp_walk *walk, sp_u64 table, sp_u32 offset, sp_u32 *exit);
/* The function `level` calls out from the innermost, as an index among the literals. False if there
 * is none. */
bool sp_v8_find_translated_frame(struct sp_interp_walk *walk, struct sp_interp_cursor start,
				 sp_u32 level, sp_u32 *literal, sp_u32 *bytecode_offset);

/* In v8_code.c. False if the site does not exist. */
bool sp_v8_locate(struct sp_interp_walk *walk, const struct sp_interp_site *site,
		  struct sp_v8_place *place);

/* In v8_function.c. */
bool sp_v8_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

/*
 * In v8_lines.c. It sets walk->line, to 0 if the text cannot be read. False if the text is too long
 * for this walk, in which case a later one gets further.
 */
bool sp_v8_find_line(struct sp_interp_walk *walk, struct sp_v8_object script, sp_u32 position);

#endif
