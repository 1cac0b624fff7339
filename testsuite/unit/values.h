/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tests of strings, arrays, statistics and formats share. */
#ifndef SPILE_UNIT_VALUES_H
#define SPILE_UNIT_VALUES_H

#include <spile/values.h>

#include "lib/util/arena.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/platform.h"

#define KEY(value) SP_VALUES({ .number = (value) })
#define NAME(value) SP_VALUES({ .text = (value) })

#define CHECK_STRING(actual, expected) CHECK_TEXT(c_string(actual), expected)

static inline const char *c_string(sp_string text)
{
	return text.length ? arena_strndup(text.bytes, text.length) : "";
}

static inline sp_string script_string(const char *text)
{
	return SP_BYTES(text, strlen(text));
}

/* The message of the error that was raised, which is cleared; or "" if there was none. */
static inline sp_string take_error(struct sp_context *c)
{
	return c->status == SP_FAILED ? sp_catch(c) : SP_EMPTY;
}

/* The same sequence in every run. */
static inline sp_u64 next_random(void)
{
	static sp_u64 state = 88172645463325252;

	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

#endif
