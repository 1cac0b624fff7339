// SPDX-License-Identifier: GPL-2.0-or-later
/* The language's operations on strings, and their storage in temporaries and locals. */
#include <spile/strings.h>

#include "backtrace.h"
#include "base/bytes.h"
#include "writer.h"

/* Room for a few addresses, which is usually enough to compare a backtrace with text. */
#define PREFIX_SIZE 80

#define ADDRESS_TEXT_MAX sizeof("0xffffffffffffffff")

static sp_u32 lesser(sp_u32 left, sp_u32 right)
{
	return left < right ? left : right;
}

sp_string sp_backtrace_as_text(struct sp_context *c, sp_string backtrace)
{
	/* With room for one more address, the length shows whether the text fits. */
	sp_u32 room = c->string_capacity + ADDRESS_TEXT_MAX;
	char *text = sp_scratch(c, room);
	sp_u32 length;

	if (!text)
		return SP_EMPTY;
	length = sp_backtrace_text(backtrace.backtrace, text, room);
	if (length > c->string_capacity) {
		sp_count_truncated_string();
		length = sp_backtrace_text(backtrace.backtrace, text, c->string_capacity);
	}
	c->scratch = text + sp_round_up(length, SP_WORD);
	return SP_BYTES(text, length);
}

sp_string sp_copy(struct sp_context *c, sp_string string)
{
	return sp_return_string(c, c->scratch, string);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the mark becomes the next free scratch */
sp_string sp_return_string(struct sp_context *c, char *mark, sp_string result)
{
	char *copy;

	c->scratch = mark;
	if (!result.length)
		return result.stack ? result : SP_EMPTY;
	copy = sp_scratch(c, result.length);
	if (!copy)
		return SP_EMPTY;
	memmove(copy, result.bytes, result.length);
	return SP_BYTES(copy, result.length);
}

/* Adds as much of `string` as fits to the `length` bytes in `buffer`. */
static sp_string extend(struct sp_context *c, char *buffer, sp_u32 length, sp_string string)
{
	char *mark = c->scratch;
	sp_string text = sp_truncate(sp_text(c, string), c->string_capacity - length);

	sp_move_bytes(buffer + length, text.bytes, text.length);
	c->scratch = mark;
	return SP_BYTES(buffer, length + text.length);
}

static bool is_empty(sp_string string)
{
	return !string.length && !string.stack;
}

sp_string sp_concatenate(struct sp_context *c, sp_string left, sp_string right)
{
	sp_string result;
	char *buffer;

	/* Concatenating "" with a backtrace gives the backtrace, not its text. */
	if (is_empty(left) || is_empty(right))
		return sp_copy(c, is_empty(left) ? right : left);
	buffer = sp_scratch(c, c->string_capacity);
	if (!buffer)
		return SP_EMPTY;
	result = extend(c, buffer, extend(c, buffer, 0, left).length, right);
	c->scratch = buffer + sp_round_up(result.length, SP_WORD);
	return result;
}

/* The old buffer stays valid, since the new value may be borrowed from it. */
static SP_NOINLINE bool grow(struct sp_context *c, struct sp_local *local, sp_u32 length)
{
	sp_u32 room = length <= SP_MEDIUM_STRING_SIZE ? SP_MEDIUM_STRING_SIZE : c->string_capacity;
	sp_size size = SP_STRING_SCRATCH(room);

	if (local->room >= c->string_capacity)
		return true;
	if ((long)size > c->scratch_end - c->scratch) {
		sp_fail_for_scratch(c);
		return false;
	}
	c->scratch_end -= size;
	local->buffer = c->scratch_end;
	local->room = room;
	return true;
}

void sp_assign(struct sp_context *c, struct sp_local *local, sp_string value)
{
	if (value.stack)
		local->value = value;
	else if (local->buffer && (value.length <= local->room || grow(c, local, value.length)))
		local->value = extend(c, local->buffer, 0, value);
}

void sp_append(struct sp_context *c, struct sp_local *local, sp_string value)
{
	char *mark = c->scratch;

	if (local->buffer && local->value.length && local->value.bytes == local->buffer &&
	    !value.stack && local->value.length + value.length <= local->room) {
		local->value = extend(c, local->buffer, local->value.length, value);
		return;
	}
	sp_assign(c, local, sp_concatenate(c, local->value, value));
	c->scratch = mark;
}

static int compare_common_part(sp_string left, sp_string right)
{
	sp_u32 length = lesser(left.length, right.length);

	return length ? memcmp(left.bytes, right.bytes, length) : 0;
}

static int compare_texts(sp_string left, sp_string right)
{
	int order = compare_common_part(left, right);

	return order ? order : (int)left.length - (int)right.length;
}

static sp_string prefix_of(const struct sp_context *c, sp_string string, char *buffer)
{
	sp_u32 capacity = lesser(PREFIX_SIZE, c->string_capacity);

	if (!string.stack)
		return string;
	return SP_BYTES(buffer, sp_backtrace_text(string.backtrace, buffer, capacity));
}

static int compare_with_backtrace(struct sp_context *c, sp_string left, sp_string right)
{
	char left_prefix[PREFIX_SIZE], right_prefix[PREFIX_SIZE];
	char *mark = c->scratch;
	int order;

	if (left.stack == right.stack)
		return 0;
	order = compare_common_part(prefix_of(c, left, left_prefix),
				    prefix_of(c, right, right_prefix));
	if (!order)
		order = compare_texts(sp_text(c, left), sp_text(c, right));
	c->scratch = mark;
	/* Two programs can have different stacks at the same addresses. */
	if (!order && left.stack && right.stack)
		return left.stack < right.stack ? -1 : 1;
	return order;
}

int sp_compare(struct sp_context *c, sp_string left, sp_string right)
{
	if (sp_unlikely(left.stack || right.stack))
		return compare_with_backtrace(c, left, right);
	return compare_texts(left, right);
}

bool sp_equal(struct sp_context *c, sp_string left, sp_string right)
{
	if (sp_likely(!left.stack && !right.stack))
		return left.length == right.length &&
		       sp_same_bytes(left.bytes, right.bytes, left.length);
	if (left.stack && right.stack)
		return left.stack == right.stack;
	return !is_empty(left) && !is_empty(right) && !compare_with_backtrace(c, left, right);
}
