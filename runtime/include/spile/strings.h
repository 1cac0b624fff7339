/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strings. An sp_string owns nothing, so how long one is valid depends on where it came from:
 *
 *   a literal      for ever. The translator cuts it to MAXSTRINGLEN - 1 bytes.
 *   a temporary    until c->scratch is set back to a value from before the call that made it.
 *   a borrowed one until the local, global or array element that it was read from is next changed
 *                  or deleted. sp_copy() makes a temporary of it.
 *   a backtrace    until the handler returns, wherever it came from.
 *
 * A call that returns a temporary leaves at most SP_STRING_SCRATCH bytes of scratch taken, and may
 * return an argument, or part of one, instead: its result is valid no longer than its arguments.
 * That holds for the runtime entries of tapset functions too. Besides, any call may use up to
 * SP_CALL_SCRATCH until it returns, which sp_script.scratch_size must allow for once.
 */
#ifndef SPILE_STRINGS_H
#define SPILE_STRINGS_H

#include <spile/context.h>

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

/* left . right, cut to MAXSTRINGLEN - 1 bytes, as a temporary. */
sp_string sp_concatenate(struct sp_context *c, sp_string left, sp_string right);

bool sp_equal(struct sp_context *c, sp_string left, sp_string right);

/* Below, at or above zero, for <, <=, > and >=. */
int sp_compare(struct sp_context *c, sp_string left, sp_string right);

/*
 * A string variable of a handler or function, which takes SP_STRING_SCRATCH:
 *
 *	struct sp_local name = sp_new_local(c);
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
};

static inline struct sp_local sp_new_local(struct sp_context *c)
{
	return (struct sp_local){ SP_EMPTY, sp_scratch(c, c->string_capacity) };
}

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
