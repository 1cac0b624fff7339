// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the line of a position in a script. V8 lists a script's line ends only once it has needed
 * them itself, so they are mostly counted in the text. The count at the start of each chunk is
 * kept, so that no walk need read much of a long text.
 */
#include "v8.h"

#define SCRIPT_SOURCE 8
#define SCRIPT_LINE_OFFSET 24
#define SCRIPT_LINE_ENDS 56
#define SCRIPT_ID 64

#define CHUNK 8192 /* characters */
#define MAX_CHUNKS 4096
#define LINE_SEPARATOR 0x2028 /* the next is the paragraph separator */

/* How many of a sorted array's integers are below `position`. */
static sp_u32 search_line_ends(struct sp_interp_walk *walk, sp_u64 array, sp_u32 position)
{
	sp_u32 low = 0, high = sp_v8_integer_at(walk, array + SP_V8_ARRAY_LENGTH);

	while (low < high) {
		const sp_u64 middle = low + (high - low) / 2;

		if ((sp_u32)sp_v8_integer_at(walk, array + SP_V8_ARRAY_START + middle * SP_WORD) <
		    position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many lines start after `from` and up to `to`. A CR ends a line unless an LF follows. */
static sp_u32 count_in_text(struct sp_interp_walk *walk, struct sp_v8_object source, sp_u32 from,
			    sp_u32 to)
{
	const sp_u8 *bytes = (const sp_u8 *)walk->scratch;
	sp_u32 count = 0, last = 0;

	while (from <= to && !sp_interp_failed(walk)) {
		struct sp_v8_characters part = sp_v8_characters(walk, source, from);

		if (part.count > to - from)
			part.count = to - from + 1;
		if (part.count > sizeof(walk->scratch) / 2)
			part.count = sizeof(walk->scratch) / 2;
		sp_interp_peek_bytes(walk, walk->scratch, part.address, part.count * part.width);
		for (sp_size i = 0; i < part.count; i++) {
			const sp_u32 next =
				part.width == 1 ? bytes[i] : bytes[2 * i] | bytes[2 * i + 1] << 8;

			if (sp_unlikely(last <= '\r' || last >= LINE_SEPARATOR))
				count += last == '\n' || (last == '\r' && next != '\n') ||
					 (last & ~1U) == LINE_SEPARATOR;
			last = next;
		}
		from += part.count;
	}
	return count;
}

static bool count_lines(struct sp_interp_walk *walk, struct sp_v8_object source, sp_u64 id,
			sp_u32 position, sp_u32 *count)
{
	const sp_u32 length = sp_v8_string_length(walk, source);
	/* Each worker thread numbers its scripts by itself. */
	const sp_u64 key = sp_hash_word(source.address, id | length);
	sp_u32 chunk;

	/* A script returns at the end of its text. */
	if (position == length)
		position--;
	if (!sp_interp_check(walk, position < length && position / CHUNK < MAX_CHUNKS))
		return true;
	/* This search costs no reads, so each of a hostile stack's frames could repeat it. */
	for (chunk = position / CHUNK; chunk && !sp_interp_recall(walk, key + chunk, count);
	     chunk--)
		if (!sp_interp_has_reads_to_spare(walk))
			return false;
	for (; chunk < position / CHUNK; chunk++) {
		if (!sp_interp_has_reads_to_spare(walk))
			return false;
		*count += count_in_text(walk, source, chunk * CHUNK, (chunk + 1) * CHUNK);
		if (sp_interp_failed(walk))
			return true;
		sp_interp_memorize(walk, key + chunk + 1, *count);
	}
	*count += count_in_text(walk, source, chunk * CHUNK, position);
	return true;
}

bool sp_v8_find_line(struct sp_interp_walk *walk, struct sp_v8_object script, sp_u32 position)
{
	const sp_u64 id = sp_interp_word(walk, script.address + SCRIPT_ID);
	const int offset = sp_v8_integer_at(walk, script.address + SCRIPT_LINE_OFFSET);
	const sp_u64 ends = sp_interp_word(walk, script.address + SCRIPT_LINE_ENDS);
	/* The script's ID stands for its text. */
	const sp_u32 mark = sp_interp_mark_reads(walk);
	struct sp_v8_object array;
	bool is_done = true;
	sp_u32 count = 0;

	if (sp_interp_failed(walk) || position == SP_V8_NO_POSITION)
		return true;
	array = sp_v8_object(walk, ends);
	if (sp_v8_is(walk, array, SP_V8_FIXED_ARRAY))
		count = search_line_ends(walk, array.address, position);
	else
		is_done = count_lines(walk, sp_v8_object_at(walk, script.address + SCRIPT_SOURCE),
				      id, position, &count);
	if (is_done && !sp_interp_failed(walk) && (sp_long)count + offset >= 0)
		walk->line = count + offset + 1;
	/* Node starts from a snapshot, and never touches the text of many of its own scripts. */
	sp_interp_recover(walk);
	sp_interp_forget_reads(walk, mark);
	return is_done;
}
