// SPDX-License-Identifier: GPL-2.0-or-later
/* The label, file and line of a place in CRuby's bytecode, and the names of methods in C. */
#include "ruby.h"

/* The flags that start an object. */
#define TYPE_MASK 0x1f
#define TYPE_STRING 0x5
#define TYPE_ARRAY 0x7
#define MEMO_MASK 0xf01f
#define MEMO_METHOD_ENTRY 0x601a
#define MEMO_ISEQ 0x701a
#define STRING_IS_ON_HEAP 0x2000
#define ARRAY_IS_EMBEDDED 0x2000

#define STRING_LENGTH 16
#define STRING_POINTER 24
#define ARRAY_EMBEDDED 16
#define ARRAY_POINTER 32
#define ISEQ_BODY 16
enum {
	ISEQ_RESCUE = 4,
	ISEQ_ENSURE,
	ISEQ_EVAL
}; /* the type that starts a body */
#define BODY_CODE_COUNT 4
#define BODY_CODE 8
#define BODY_PATH 64
#define BODY_LABEL 80
#define INFO_COUNT 16
#define INFO_INDEX 24
#define ENTRY_DEFINITION 16
#define DEFINITION_ID 32

#define SYMBOLS_RANGES 16
#define SERIALS_PER_RANGE 512
#define ID_SCOPE_BITS 4
#define OPERATOR_IDS 1024 /* an operator's ID is its serial number; any other's is above this */

/*
 * The index of lines is a bit vector with a bit for each word of code. Its first ranks are listed
 * outright. Then come blocks, each with its own rank, the ranks of its words, and those words.
 */
#define LISTED_RANKS 54
#define RANKS_PER_WORD 9
#define LISTED_RANK_BITS 7
#define BLOCK_BITS 512
#define BLOCK_SIZE_IN_BYTES 80
#define BLOCK_WORD_RANKS 8
#define BLOCK_WORDS 16
#define WORD_RANK_BITS 9

/* The collector changes an object's flags, so the cache does not keep them. */
static void put_string(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 string)
{
	const struct sp_ruby_layout *layout = walk->layout;
	const sp_u64 flags = sp_interp_peek(walk, string);

	if (!sp_interp_check(walk, (flags & TYPE_MASK) == TYPE_STRING))
		return;
	if (flags & STRING_IS_ON_HEAP)
		sp_interp_copy(walk, text, sp_interp_word(walk, string + STRING_POINTER),
			       sp_interp_word(walk, string + STRING_LENGTH));
	else
		sp_interp_copy_string(walk, text, string + layout->embedded_text);
}

static bool is_array(struct sp_interp_walk *walk, sp_u64 object)
{
	return (sp_interp_peek(walk, object) & TYPE_MASK) == TYPE_ARRAY;
}

static sp_u64 element_of(struct sp_interp_walk *walk, sp_u64 array, sp_u64 index)
{
	const sp_u64 elements = sp_interp_peek(walk, array) & ARRAY_IS_EMBEDDED
					? array + ARRAY_EMBEDDED
					: sp_interp_word(walk, array + ARRAY_POINTER);

	sp_interp_check(walk, is_array(walk, array));
	return sp_interp_word(walk, elements + index * sizeof(sp_u64));
}

/* The table of symbols has an array for each range of serial numbers, of a string and a symbol. */
static void put_c_method(struct sp_interp_walk *walk, sp_u64 entry)
{
	const struct sp_ruby_layout *layout = walk->layout;
	const sp_u64 id = sp_interp_word(walk, sp_interp_word(walk, entry + ENTRY_DEFINITION) +
						       DEFINITION_ID);
	const sp_u64 serial = id < OPERATOR_IDS ? id : id >> ID_SCOPE_BITS;
	const sp_u64 ranges =
		sp_interp_word(walk, sp_interp_symbol(walk, &layout->symbols) + SYMBOLS_RANGES);

	sp_interp_check(walk, (sp_interp_peek(walk, entry) & MEMO_MASK) == MEMO_METHOD_ENTRY);
	put_string(walk, &walk->function,
		   element_of(walk, element_of(walk, ranges, serial / SERIALS_PER_RANGE),
			      serial % SERIALS_PER_RANGE * 2));
}

/* The number of set bits up to and including this one. */
static sp_u64 rank_of(struct sp_interp_walk *walk, sp_u64 index, sp_u64 bit)
{
	sp_u64 block, rank, word;

	if (bit < LISTED_RANKS)
		return sp_interp_word(walk, index + bit / RANKS_PER_WORD * sizeof(sp_u64)) >>
			       bit % RANKS_PER_WORD * LISTED_RANK_BITS &
		       ((1 << LISTED_RANK_BITS) - 1);
	bit -= LISTED_RANKS;
	block = index + LISTED_RANKS / RANKS_PER_WORD * sizeof(sp_u64) +
		bit / BLOCK_BITS * BLOCK_SIZE_IN_BYTES;
	word = bit % BLOCK_BITS / 64;
	rank = sp_interp_integer(walk, block, 4);
	if (word)
		rank += sp_interp_word(walk, block + BLOCK_WORD_RANKS) >>
				(word - 1) * WORD_RANK_BITS &
			((1 << WORD_RANK_BITS) - 1);
	for (sp_u64 bits = sp_interp_word(walk, block + BLOCK_WORDS + word * sizeof(sp_u64))
			   << (63 - bit % 64);
	     bits; bits &= bits - 1)
		rank++;
	return rank;
}

/* The pc follows the current instruction. */
static sp_u32 line_at(struct sp_interp_walk *walk, sp_u64 body, sp_u64 pc)
{
	const struct sp_ruby_layout *layout = walk->layout;
	const sp_u64 info = body + layout->instruction_info;
	const sp_u64 next = (pc - sp_interp_word(walk, body + BODY_CODE)) / sizeof(sp_u64);
	const sp_u32 count = sp_interp_integer(walk, info + INFO_COUNT, 4);
	sp_u64 entry = 0;
	int line;

	if (next > sp_interp_integer(walk, body + BODY_CODE_COUNT, 4) || !count)
		return 0;
	if (count > 1)
		entry = rank_of(walk, sp_interp_word(walk, info + INFO_INDEX),
				next ? next - 1 : 0) -
			1;
	sp_interp_check(walk, entry < count);
	line = sp_interp_integer(walk, sp_interp_word(walk, info) + entry * layout->info_size, 4);
	return line > 0 ? line : 0;
}

static void put_label(struct sp_interp_walk *walk, sp_u64 body)
{
	const struct sp_ruby_layout *layout = walk->layout;
	sp_u32 type;

	while (layout->parent && (type = sp_interp_integer(walk, body, 4)) >= ISEQ_RESCUE &&
	       type <= ISEQ_EVAL && sp_interp_word(walk, body + layout->parent))
		body = sp_interp_word(walk,
				      sp_interp_word(walk, body + layout->parent) + ISEQ_BODY);
	put_string(walk, &walk->function, sp_interp_word(walk, body + BODY_LABEL));
}

bool sp_ruby_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	sp_u64 body, path;

	if (site->extra) {
		put_c_method(walk, site->code);
		return true;
	}
	sp_interp_check(walk, (sp_interp_peek(walk, site->code) & MEMO_MASK) == MEMO_ISEQ);
	body = sp_interp_word(walk, site->code + ISEQ_BODY);
	walk->line = line_at(walk, body, site->position);
	put_label(walk, body);
	/* It is a string, or an array of that and the real path. */
	path = sp_interp_word(walk, body + BODY_PATH);
	sp_interp_share_rest(walk);
	put_string(walk, &walk->file, is_array(walk, path) ? element_of(walk, path, 0) : path);
	return true;
}
