// SPDX-License-Identifier: GPL-2.0-or-later
/* The function, file and line of a place in a CPython code object. */
#include "python.h"

#define CODE_UNIT 2	 /* bytes */
#define COPIES_ENTRIES 8 /* the offset of the pointers in a _PyCodeArray */
#define NO_LINE_STEP (-128)
#define NO_HASH (~0ULL)

/* The bits of a string's state, from string_kind_bit on. */
#define KIND_MASK 0x7
#define IS_COMPACT 0x8
#define IS_ASCII 0x10

/* The kinds of entry in a table of locations. Those below the first have one byte of columns. */
enum location_kind {
	SAME_LINE = 10, /* or one of the next two; with two bytes of columns */
	NO_COLUMNS = 13,
	LONG_FORM,
	NO_LOCATION,
};

static void decode_string(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 string)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u64 length = sp_interp_word(walk, string + layout->size);
	const sp_u32 state = sp_interp_integer(walk, string + layout->string_state, 4) >>
			     layout->string_kind_bit % 32;
	const sp_u32 width = state & KIND_MASK;
	struct sp_interp_cursor cursor = { .address = string + layout->compact_data,
					   .left = length * width };

	if (!sp_interp_check(walk, (width == 1 || width == 2 || width == 4) && !(length >> 32)))
		return;
	/* An instance of a subclass of str keeps its text elsewhere. */
	if (!(state & IS_COMPACT))
		cursor.address = sp_interp_word(walk, cursor.address);
	else if (state & IS_ASCII)
		cursor.address = string + layout->ascii_data;
	while (cursor.left && !text->is_shortened && !sp_interp_failed(walk)) {
		sp_u32 character = 0;

		for (sp_u32 i = 0; i < width; i++)
			character |= (sp_u32)sp_interp_next_byte(walk, &cursor) << 8 * i;
		/* These surrogates stand for the bytes of a file name that is not UTF-8. */
		if (character >= 0xdc80 && character <= 0xdcff)
			sp_interp_put_byte(text, character);
		else
			sp_interp_put_character(text, character);
	}
}

/*
 * A str or bytes object keeps its hash once it has one, and that word then stands for its contents
 * in the cache. `mark` is from before they were read.
 */
static void depend_on_hash(struct sp_interp_walk *walk, sp_u32 mark, sp_u64 object)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u64 address = object + layout->size + sizeof(sp_u64);

	if (sp_interp_peek(walk, address) == NO_HASH)
		return;
	sp_interp_forget_reads(walk, mark);
	sp_interp_word(walk, address);
}

static void put_string(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 string)
{
	const sp_u32 mark = sp_interp_mark_reads(walk);

	decode_string(walk, text, string);
	depend_on_hash(walk, mark, string);
}

/* Each of the three decoders takes an offset in bytes, and gives 0 for code without a line. */

static sp_u32 line_by_lnotab(struct sp_interp_walk *walk, struct sp_interp_cursor *table,
			     sp_u32 line, sp_u64 offset)
{
	sp_u64 start = 0;

	while (table->left && !sp_interp_failed(walk)) {
		start += sp_interp_next_byte(walk, table);
		if (start > offset)
			break;
		line += (signed char)sp_interp_next_byte(walk, table);
	}
	return line;
}

static sp_u32 line_by_linetable(struct sp_interp_walk *walk, struct sp_interp_cursor *table,
				sp_u32 line, sp_u64 offset)
{
	sp_u64 end = 0;

	while (table->left && !sp_interp_failed(walk)) {
		signed char step;

		end += sp_interp_next_byte(walk, table);
		step = sp_interp_next_byte(walk, table);
		if (step != NO_LINE_STEP)
			line += step;
		if (end > offset)
			return step == NO_LINE_STEP ? 0 : line;
	}
	return 0;
}

static sp_u32 next_varint(struct sp_interp_walk *walk, struct sp_interp_cursor *table)
{
	sp_u32 value = 0;

	for (sp_u32 shift = 0; sp_interp_check(walk, shift < 32); shift += 6) {
		const sp_u8 byte = sp_interp_next_byte(walk, table);

		value |= (sp_u32)(byte & 0x3f) << shift;
		if (!(byte & 0x40))
			break;
	}
	return value;
}

static sp_u32 next_line_step(struct sp_interp_walk *walk, struct sp_interp_cursor *table,
			     sp_u32 kind)
{
	sp_u32 value;

	if (kind < SAME_LINE || kind == NO_LOCATION)
		return 0;
	if (kind < NO_COLUMNS)
		return kind - SAME_LINE;
	value = next_varint(walk, table);
	return value & 1 ? -(value >> 1) : value >> 1;
}

/* Only the first byte of an entry has its top bit set, so columns need not be decoded. */
static sp_u32 line_by_locations(struct sp_interp_walk *walk, struct sp_interp_cursor *table,
				sp_u32 line, sp_u64 offset)
{
	sp_u64 end = 0;

	while (table->left && !sp_interp_failed(walk)) {
		const sp_u8 first = sp_interp_next_byte(walk, table);
		const sp_u32 kind = first >> 3 & 0xf;

		if (!(first & 0x80))
			continue;
		line += next_line_step(walk, table, kind);
		end += ((first & 7) + 1) * CODE_UNIT;
		if (end > offset)
			return kind == NO_LOCATION ? 0 : line;
	}
	return 0;
}

/* The offset is negative before the first instruction. */
static sp_u32 line_at(struct sp_interp_walk *walk, sp_u64 code, sp_long offset)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u32 first_line = sp_interp_integer(walk, code + layout->code_first_line, 4);
	const sp_u64 bytes = sp_interp_word(walk, code + layout->code_lines);
	const sp_u32 mark = sp_interp_mark_reads(walk);
	struct sp_interp_cursor table = { .address = bytes + layout->bytes_data,
					  .left = sp_interp_peek(walk, bytes + layout->size) };
	sp_u32 line;

	if (offset < 0)
		return first_line;
	if (layout->lines == SP_PYTHON_LNOTAB)
		line = line_by_lnotab(walk, &table, first_line, offset);
	else if (layout->lines == SP_PYTHON_LINETABLE)
		line = line_by_linetable(walk, &table, first_line, offset);
	else
		line = line_by_locations(walk, &table, first_line, offset);
	if (!table.left)
		sp_interp_word(walk, bytes + layout->size);
	depend_on_hash(walk, mark, bytes);
	return line;
}

static sp_long offset_of(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u64 copy = layout->code_copies ? (sp_u32)site->extra : 0;
	sp_u64 start = site->code + layout->code_instructions;
	sp_long offset;

	if (layout->lines == SP_PYTHON_LNOTAB)
		return (int)site->position;
	if (layout->lines == SP_PYTHON_LINETABLE)
		return (sp_long)(int)site->position * CODE_UNIT;
	if (copy)
		start = sp_interp_word(walk,
				       sp_interp_word(walk, site->code + layout->code_copies) +
					       COPIES_ENTRIES + copy * sizeof(sp_u64));
	offset = site->position - start;
	sp_interp_check(walk,
			offset >= -CODE_UNIT &&
				offset / CODE_UNIT <
					(sp_long)sp_interp_peek(walk, site->code + layout->size));
	return offset;
}

/* Python's own tracebacks leave out a frame that is still being set up. */
static bool is_incomplete(struct sp_interp_walk *walk, const struct sp_interp_site *site,
			  sp_long offset)
{
	const struct sp_python_layout *layout = walk->layout;

	return layout->lines == SP_PYTHON_LOCATIONS &&
	       site->extra >> layout->owner_bit % 64 != SP_PYTHON_OWNED_BY_GENERATOR &&
	       offset / CODE_UNIT <
		       (int)sp_interp_integer(walk, site->code + layout->code_first_traceable, 4);
}

bool sp_python_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_long offset;
	sp_u32 mark;
	sp_u64 file;

	sp_interp_check(walk, sp_interp_peek(walk, site->code + layout->type) ==
				      sp_interp_symbol(walk, &layout->code_type));
	offset = offset_of(walk, site);
	mark = sp_interp_mark_reads(walk);
	if (is_incomplete(walk, site, offset))
		return false;
	/* The line table stands for that: the instructions that set a frame up have no location. */
	sp_interp_forget_reads(walk, mark);
	walk->line = line_at(walk, site->code, offset);
	put_string(walk, &walk->function, sp_interp_word(walk, site->code + layout->code_name));
	file = sp_interp_word(walk, site->code + layout->code_file);
	sp_interp_share_rest(walk);
	put_string(walk, &walk->file, file);
	return true;
}
