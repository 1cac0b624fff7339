// SPDX-License-Identifier: GPL-2.0-or-later
/* The sub, file and line of a Perl statement. */
#include "perl.h"

#define SV_FLAGS 12
#define SV_ARRAY 16
#define SV_TYPE_MASK 0xff
enum {
	SV_GLOB = 9,
	SV_HASH = 12,
	SV_CODE,
	SV_FORMAT
};
#define HASH_HAS_AUX 0x2000000

/* In the bodies of SVs. */
#define CV_STASH 32
#define CV_GLOB 56
#define CV_FLAGS 92
#define CV_IS_NAMED 0x8000 /* it has a name in place of the glob */
#define CV_IS_LEXICAL 0x10000
#define GLOB_NAME 32
#define GLOB_STASH 40
#define HASH_LAST_BUCKET 24
#define AUX_NAME_COUNT 28

#define KEY_LENGTH 4
#define KEY_TEXT 8
#define KEY_IS_UTF8 1 /* in the byte after the text's NUL */

#define OP_SIBLING_OR_PARENT 8
#define OP_TARGET 24 /* once it is optimised away, its former type */
#define OP_BITS 32
#define OP_FIRST_CHILD 40
#define OP_TYPE_MASK 0x1ff
#define OP_HAS_SIBLING 0x4000
#define OP_HAS_CHILDREN 0x40000
#define SCOPE_AFTER_NEXTSTATE 5 /* among the types, whose numbers change */
#define MAX_SEARCHED_OPS 1024

#define COP_LINE 36
#define COP_FILE 48
#define FILE_GLOB_PREFIX 2 /* "_<" */

/* The flags share a word with the reference count, so the cache must not keep them. */
static sp_u32 flags_of(struct sp_interp_walk *walk, sp_u64 sv)
{
	return sp_interp_peek_integer(walk, sv + SV_FLAGS, 4);
}

static void put_key(struct sp_interp_walk *walk, sp_u64 key)
{
	const sp_u32 length = sp_interp_integer(walk, key + KEY_LENGTH, 4);
	const bool is_utf8 = sp_interp_integer(walk, key + KEY_TEXT + length + 1, 1) & KEY_IS_UTF8;
	struct sp_interp_cursor text = { .address = key + KEY_TEXT, .left = length };

	sp_interp_check(walk, !sp_interp_peek_integer(walk, key + KEY_TEXT + length, 1));
	while (text.left && !walk->function.is_shortened && !sp_interp_failed(walk)) {
		const sp_u8 byte = sp_interp_next_byte(walk, &text);

		if (is_utf8)
			sp_interp_put_byte(&walk->function, byte);
		else
			sp_interp_put_character(&walk->function, byte);
	}
}

/* 0 if it has none. */
static sp_u64 name_of_stash(struct sp_interp_walk *walk, sp_u64 stash)
{
	const struct sp_perl_layout *layout = walk->layout;
	const sp_u32 flags = stash ? flags_of(walk, stash) : 0;
	sp_u64 body, aux, name;

	if ((flags & SV_TYPE_MASK) != SV_HASH || !(flags & HASH_HAS_AUX))
		return 0;
	body = sp_interp_word(walk, stash);
	aux = layout->hash_aux ? body + layout->hash_aux
			       : sp_interp_word(walk, stash + SV_ARRAY) +
					 (sp_interp_word(walk, body + HASH_LAST_BUCKET) + 1) *
						 sizeof(sp_u64);
	name = sp_interp_word(walk, aux);
	/* One with aliases has an array of names. */
	if (name && sp_interp_peek_integer(walk, aux + AUX_NAME_COUNT, 4))
		name = sp_interp_word(walk, name);
	return name;
}

static void put_sub(struct sp_interp_walk *walk, sp_u64 cv)
{
	const sp_u32 type = flags_of(walk, cv) & SV_TYPE_MASK;
	const sp_u64 body = sp_interp_word(walk, cv);
	const sp_u32 flags = sp_interp_integer(walk, body + CV_FLAGS, 4);
	sp_u64 name = sp_interp_word(walk, body + CV_GLOB), stash;

	if (!sp_interp_check(walk, type == SV_CODE || type == SV_FORMAT))
		return;
	if (!name) {
		sp_interp_put(&walk->function, "(unknown)");
		return;
	}
	if (flags & CV_IS_NAMED) {
		stash = sp_interp_word(walk, body + CV_STASH);
	} else {
		const sp_u64 glob = sp_interp_word(walk, name);

		sp_interp_check(walk, (flags_of(walk, name) & SV_TYPE_MASK) == SV_GLOB);
		stash = sp_interp_word(walk, glob + GLOB_STASH);
		name = sp_interp_word(walk, glob + GLOB_NAME);
	}
	if (!(flags & CV_IS_LEXICAL)) {
		stash = name_of_stash(walk, stash);
		if (stash)
			put_key(walk, stash);
		sp_interp_put(&walk->function, stash ? "::" : "__ANON__::");
	}
	put_key(walk, name);
}

static sp_u32 bits_of(struct sp_interp_walk *walk, sp_u64 op)
{
	return sp_interp_peek(walk, op + OP_BITS);
}

/* The op after this one and its children, in a tree; 0 after the last. It tracks the depth. */
static sp_u64 skip_op(struct sp_interp_walk *walk, sp_u64 op, sp_u32 *depth)
{
	for (; *depth && !sp_interp_failed(walk); --*depth) {
		const bool has_sibling = bits_of(walk, op) & OP_HAS_SIBLING;

		op = sp_interp_peek(walk, op + OP_SIBLING_OR_PARENT);
		if (has_sibling)
			return op;
	}
	return 0;
}

/* The last COP that was optimised away among an op and its elder siblings, or 0. *op goes up. */
static sp_u64 cop_among_siblings(struct sp_interp_walk *walk, sp_u64 *op, sp_u32 nextstate)
{
	const sp_u64 last = *op;
	sp_u64 found = 0;

	while (bits_of(walk, *op) & OP_HAS_SIBLING)
		*op = sp_interp_peek(walk, *op + OP_SIBLING_OR_PARENT);
	*op = sp_interp_peek(walk, *op + OP_SIBLING_OR_PARENT);
	for (sp_u64 child = sp_interp_peek(walk, *op + OP_FIRST_CHILD); child;
	     child = sp_interp_peek(walk, child + OP_SIBLING_OR_PARENT)) {
		if (!(bits_of(walk, child) & OP_TYPE_MASK) &&
		    sp_interp_peek(walk, child + OP_TARGET) == nextstate)
			found = child;
		if (child == last)
			break;
	}
	return found;
}

/*
 * The COP of a block's only statement never runs, so the current one is that of the `if` around it.
 * As caller() does, this looks in that statement's tree for the COP nearest to the op.
 */
static sp_u64 nearest_cop(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const sp_u64 cop = site->position, wanted = site->extra & ~SP_PERL_IS_RUNNING;
	const sp_u32 bits = bits_of(walk, cop), nextstate = bits & OP_TYPE_MASK;
	sp_u64 op, found = 0;
	sp_u32 depth = 0;

	if (!wanted || !(bits & OP_HAS_SIBLING))
		return cop;
	op = sp_interp_peek(walk, cop + OP_SIBLING_OR_PARENT);
	for (sp_u32 count = 0;; count++) {
		const sp_u32 own = op ? bits_of(walk, op) : 0;

		if (!op || count == MAX_SEARCHED_OPS)
			return cop;
		if (site->extra & SP_PERL_IS_RUNNING
			    ? op == wanted
			    : sp_interp_peek(walk, op) == wanted &&
				      (own & OP_TYPE_MASK) != nextstate + SCOPE_AFTER_NEXTSTATE)
			break;
		if (own & OP_HAS_CHILDREN) {
			op = sp_interp_peek(walk, op + OP_FIRST_CHILD);
			depth++;
		} else {
			op = skip_op(walk, op, &depth);
		}
	}
	for (; depth && !found; depth--)
		found = cop_among_siblings(walk, &op, nextstate);
	return found ?: cop;
}

/* Without threads, a COP has a glob that is named after the file. */
static void put_file(struct sp_interp_walk *walk, sp_u64 file)
{
	if (!sp_perl_has_threads(walk->layout)) {
		sp_interp_check(walk, (flags_of(walk, file) & SV_TYPE_MASK) == SV_GLOB);
		file = sp_interp_word(walk, sp_interp_word(walk, file) + GLOB_NAME) + KEY_TEXT +
		       FILE_GLOB_PREFIX;
	}
	sp_interp_copy_string(walk, &walk->file, file);
}

bool sp_perl_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const sp_u64 file = sp_interp_word(walk, site->position + COP_FILE);
	const sp_u64 cop = nearest_cop(walk, site);

	/* That is for the cache, in case the other is read in its place. */
	sp_interp_word(walk, site->position + OP_BITS);
	walk->line = sp_interp_integer(walk, cop + COP_LINE, 4);
	if (site->code == SP_PERL_MAIN)
		sp_interp_put(&walk->function, "(main)");
	else if (site->code == SP_PERL_EVAL)
		sp_interp_put(&walk->function, "(eval)");
	else
		put_sub(walk, site->code);
	sp_interp_share_rest(walk);
	if (file)
		put_file(walk, file);
	return true;
}
