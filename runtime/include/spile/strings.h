/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strings. An sp_string owns nothing, so how long one is valid depends on where it came from:
 *
 *   a literal      for ever. The translator truncates it to MAXSTRINGLEN - 1 bytes.
 *   a temporary    until c->scratch is set back to a value from before the call that made it.
 *   a borrowed one until the local, global or array element that it was read from is next changed
 *                  or deleted. sp_copy() makes a temporary of it.
 *   a backtrace    until the handler returns, wherever it came from.
 *
 * A call that returns a temporary keeps only that string's bytes of scratch. It may return an
 * argument, or part of one, instead, so its result is valid no longer than its arguments. That also
 * holds for the C functions of the tapset. While it runs, a call may use up to SP_CALL_SCRATCH.
 *
 * Whatever truncates a string counts it with sp_count_truncated_string().
 */
#ifndef SPILE_STRINGS_H
#define SPILE_STRINGS_H

#include <spile/context.h>

/* PATH_MAX bytes that each need a four-byte escape, and room for a system call's other arguments.
 */
#define SP_DEFAULT_STRING_SIZE (17 * 1024)
/* A local that outgrows its first buffer gets one of this size, and then one for MAXSTRINGLEN. */
#define SP_MEDIUM_STRING_SIZE (4096 + 512)

#define SP_STRING_SCRATCH(maxstringlen) (((sp_size)(maxstringlen) + 7) & ~(sp_size)7)
#define SP_CALL_SCRATCH(maxstringlen) (9 * SP_STRING_SCRATCH(maxstringlen) + 1024)

/* An array's key or a format's argument: SP_VALUES({ .text = name }, { .number = 5 }). */
union sp_value {
	sp_long number;
	sp_string text;
};

#define SP_VALUES(...) ((const union sp_value[]){ __VA_ARGS__ })

sp_string sp_backtrace_as_text(struct sp_context *c, sp_string backtrace);

/* Text as it is, or a backtrace's text as a temporary. */
static inline sp_string sp_text(struct sp_context *c, sp_string string)
{
	return sp_unlikely(string.stack) ? sp_backtrace_as_text(c, string) : string;
}

/* A temporary that does not depend on `string`. A backtrace stays one. */
sp_string sp_copy(struct sp_context *c, sp_string string);

/* left . right, truncated to MAXSTRINGLEN - 1 bytes, as a temporary. */
sp_string sp_concatenate(struct sp_context *c, sp_string left, sp_string right);

bool sp_equal(struct sp_context *c, sp_string left, sp_string right);

/* Below, at or above zero, for <, <=, > and >=. */
int sp_compare(struct sp_context *c, sp_string left, sp_string right);

/*
 * A string variable of a handler or function:
 *
 *	struct sp_local name = sp_new_local(c, 511);
 *	sp_assign(c, &name, sp_execname(c));
 *	sp_append(c, &name, SP_TEXT("!"));
 *	sp_print(c, name.value);
 *
 * `value` may also be set directly to a string that stays valid for as long as it is needed: a
 * literal, or a function's argument that the caller keeps.
 */
struct sp_local {
	sp_string value;
	char *buffer;
	sp_u32 room;
};

static inline struct sp_local sp_new_local(struct sp_context *c, sp_u32 room)
{
	return (struct sp_local){ SP_EMPTY, sp_scratch(c, room), room };
}

/*
 * Statements free the scratch that they took, so a local that grows takes its new buffer from the
 * other end. A handler or function whose locals can grow starts with SP_GROWING_LOCALS(c), which
 * frees those buffers when it returns.
 */
struct sp_scratch_end {
	struct sp_context *c;
	char *end;
};

static inline void sp_restore_scratch_end(const struct sp_scratch_end *saved)
{
	saved->c->scratch_end = saved->end;
}

#define SP_GROWING_LOCALS(c)                                                                       \
	struct sp_scratch_end scratch_end                                                          \
		__attribute__((__cleanup__(sp_restore_scratch_end))) = { c, (c)->scratch_end }

/* `value` may be borrowed from the local itself. */
void sp_assign(struct sp_context *c, struct sp_local *local, sp_string value);
void sp_append(struct sp_context *c, struct sp_local *local, sp_string value);

/*
 * Frees all scratch taken since c->scratch was `mark`, but for a copy of `result`, which becomes a
 * temporary of the caller's:
 *
 *	char *mark = c->scratch;
 *	...
 *	return sp_return_string(c, mark, name.value);
 */
sp_string sp_return_string(struct sp_context *c, char *mark, sp_string result);

/*
 * Sets a global, which is a plain sp_string that starts as all zeros and is read directly. Its
 * first value too must be given this way. `value` may be borrowed from the slot. Can fail, and
 * then leaves the slot as it was; storing SP_EMPTY, which is how to delete, cannot.
 */
bool sp_store_string(struct sp_context *c, sp_string *slot, sp_string value);

#endif
