// SPDX-License-Identifier: GPL-2.0-or-later
/* The lifetimes and storage of strings, and backtraces in their place. */
#include "runtime/core/backtrace_store.h"
#include "runtime/core/writer.h"
#include "testsuite/unit/values.h"

/* Two frames, whose text is "0xBASE+offset 0xBASE ". */
static sp_string make_backtrace(struct sp_context *c, sp_u64 base, sp_u64 offset)
{
	static struct sp_store_entry *buckets[SP_BACKTRACE_BUCKETS];
	struct sp_unwind_frame frames[2] = { { .offset = offset } };
	sp_u64 addresses[] = { base + offset, base };
	struct sp_stack stack = { frames, addresses, .depth = COUNT_OF(frames) };

	sp_backtraces_open(buckets, 0x2545f4914f6cdd1d);
	return sp_backtrace_intern(c, &stack, &(struct sp_origin){ .pid = base });
}

static int references(sp_string backtrace)
{
	return backtrace.backtrace->entry.references;
}

TEST(locals_may_be_assigned_parts_of_themselves)
{
	struct sp_context *c = unit_begin(0);
	struct sp_local local = sp_new_local(c, c->string_capacity);
	char *mark = c->scratch;

	sp_assign(c, &local, SP_TEXT("abcdef"));
	sp_assign(c, &local, sp_substr(c, local.value, 2, 3));
	sp_append(c, &local, local.value);
	CHECK_STRING(local.value, "cdecde");
	local.value = SP_TEXT("literal");
	sp_append(c, &local, SP_TEXT("!"));
	CHECK_STRING(local.value, "literal!");
	for (int i = 0; i < 10; i++)
		sp_append(c, &local, local.value);
	CHECK_EQUAL(local.value.length, c->string_capacity);
	CHECK(c->scratch == mark);
}

TEST(a_local_grows_until_its_function_returns)
{
	struct sp_context *c = unit_begin(0);
	char *end = c->scratch_end;

	c->string_capacity = SP_DEFAULT_STRING_SIZE - 1;
	{
		SP_GROWING_LOCALS(c);
		struct sp_local local = sp_new_local(c, 7);

		sp_assign(c, &local, SP_TEXT("ab"));
		for (sp_u32 length = 4; length <= c->string_capacity; length *= 2) {
			sp_append(c, &local, local.value);
			CHECK_EQUAL(local.value.length, length);
			CHECK_STRING(sp_substr(c, local.value, length - 3, 3), "bab");
		}
		CHECK_EQUAL(end - c->scratch_end, SP_MEDIUM_STRING_SIZE + SP_DEFAULT_STRING_SIZE);
	}
	CHECK(c->scratch_end == end);
}

TEST(each_truncated_string_is_counted_once)
{
	struct sp_context *c = unit_begin(0);
	sp_string full = sp_sprintf(c, "%*d", SP_VALUES({ c->string_capacity }, { 1 }));
	sp_size before = unit_truncated_strings;

	sp_concatenate(c, full, SP_EMPTY);
	sp_text_strn(c, full, 0, false);
	sp_text_strn(c, full, 10, true);
	CHECK_EQUAL(unit_truncated_strings, before);
	sp_concatenate(c, full, SP_TEXT("a"));
	sp_sprintf(c, "%s%s%9d", SP_VALUES({ .text = full }, { .text = full }, { 1 }));
	sp_str_replace(c, full, SP_TEXT("1"), SP_TEXT("11"));
	sp_text_strn(c, full, 0, true);
	sp_json_string(c, full);
	CHECK_EQUAL(unit_truncated_strings, before + 5);
}

TEST(a_returned_string_is_all_that_a_function_leaves)
{
	struct sp_context *c = unit_begin(0);
	char *mark = c->scratch;
	sp_string result = sp_concatenate(c, sp_copy(c, SP_TEXT("left ")), SP_TEXT("right"));

	result = sp_return_string(c, mark, result);
	CHECK_STRING(result, "left right");
	CHECK(result.bytes == mark && c->scratch == mark + result.length);
}

TEST(running_out_of_scratch_is_an_error)
{
	struct sp_context *c = unit_begin(0);
	struct sp_local local;

	c->scratch_end = c->scratch + 8;
	local = sp_new_local(c, c->string_capacity);
	sp_append(c, &local, SP_TEXT("a"));
	CHECK_STRING(sp_concatenate(c, SP_TEXT("a"), SP_TEXT("b")), "");
	CHECK_STRING(sp_sprintf(c, "%d", KEY(1)), "");
	CHECK_STRING(sp_text_strn(c, SP_TEXT("a"), 0, true), "");
	CHECK_TEXT(c->message, "out of memory for temporary strings");
}

TEST(comparison_is_by_unsigned_bytes_at_every_length)
{
	struct sp_context *c = unit_begin(0);
	char left[40] = { 0 }, right[40] = { 0 };

	for (sp_u32 length = 1; length < sizeof(left); length++) {
		CHECK(sp_equal(c, SP_BYTES(left, length), SP_BYTES(right, length)));
		CHECK(sp_compare(c, SP_BYTES(left, length - 1), SP_BYTES(right, length)) < 0);
		for (sp_u32 at = 0; at < length; at++) {
			right[at] = '\xff';
			CHECK(!sp_equal(c, SP_BYTES(left, length), SP_BYTES(right, length)));
			CHECK(sp_compare(c, SP_BYTES(left, length), SP_BYTES(right, length)) < 0);
			right[at] = 0;
		}
	}
	CHECK(sp_equal(c, (sp_string){ 0 }, SP_EMPTY));
}

TEST(a_global_takes_its_own_length)
{
	struct sp_context *c = unit_begin(0);
	sp_size before = unit_allocated;
	sp_string slot = { 0 };

	CHECK(sp_store_string(c, &slot, SP_TEXT("a text of more than thirty-two bytes")));
	CHECK(sp_store_string(c, &slot, sp_substr(c, slot, 2, 4)));
	CHECK_EQUAL(unit_allocated - before, 16);
	unit_budget = 0;
	CHECK(!sp_store_string(c, &slot, SP_TEXT("a text that does not fit")));
	CHECK_STRING(slot, "text");
	CHECK(sp_store_string(c, &slot, SP_EMPTY));
	CHECK_EQUAL(unit_allocated, before);
	unit_budget = -1;
}

TEST(backtraces_compare_by_frames_and_with_text_by_text)
{
	struct sp_context *c = unit_begin(0);
	sp_string first = make_backtrace(c, 0x1000, 1), moved = make_backtrace(c, 0x5000, 1);
	sp_string other = make_backtrace(c, 0x1000, 2);

	CHECK(sp_equal(c, first, moved) && !sp_compare(c, first, moved));
	CHECK(!sp_equal(c, first, other) && sp_compare(c, first, other) < 0);
	CHECK(sp_equal(c, first, SP_TEXT("0x1001 0x1000 ")));
	CHECK(!sp_equal(c, SP_TEXT("0x1001 "), first) && !sp_equal(c, first, SP_EMPTY));
	CHECK_EQUAL(sp_concatenate(c, SP_EMPTY, first).stack, first.stack);
	CHECK_STRING(sp_concatenate(c, first, other), "0x1001 0x1000 0x1002 0x1000 ");
	CHECK_STRING(sp_sprintf(c, "[%-8.6s]", NAME(moved)), "[0x5001  ]");
}

TEST(arrays_hold_backtraces_and_keep_a_keys_first_origin)
{
	static const struct sp_array_shape shape = { "a", "s", .element = SP_ELEMENT_STRING };
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &shape);
	sp_string first = make_backtrace(c, 0x1000, 3), moved = make_backtrace(c, 0x5000, 3);
	sp_string other = make_backtrace(c, 0x1000, 4);

	sp_array_set_string(c, array, NAME(first), first);
	sp_array_set_string(c, array, NAME(moved), other);
	CHECK(references(first) == 1 && references(moved) == 0 && references(other) == 1);
	CHECK_EQUAL(sp_array_string(c, array, NAME(SP_TEXT("0x1003 0x1000 "))).stack, other.stack);
	CHECK(!sp_array_has(c, array, NAME(SP_TEXT("0x5003 0x5000 "))));
	sp_array_set_string(c, array, NAME(sp_text(c, other)), SP_TEXT("by text"));
	CHECK_STRING(sp_array_string(c, array, NAME(other)), "by text");
	sp_array_clear(c, array);
	CHECK(references(first) == 0 && references(other) == 0);
}

TEST(many_elements_that_hold_backtraces_are_small)
{
	static const struct sp_array_shape shape = { "a", "l", .element = SP_ELEMENT_STRING };
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &shape);
	sp_size before = unit_allocated;

	for (int i = 0; i < 100000; i++)
		sp_array_set_string(c, array, KEY(i), make_backtrace(c, 0x1000, i % 1000));
	CHECK(!sp_stopped(c) && unit_allocated - before < 8 << 20);
}
