// SPDX-License-Identifier: GPL-2.0-or-later
/* Conversions whose output is binary or long. The run cases compare the rest with SystemTap's. */
#include <stdint.h>

#include "testsuite/unit/values.h"

#define CHECK_BYTES(format, value, expected)                                                       \
	CHECK(prints(format, KEY(value), expected, sizeof(expected) - 1))

static bool prints(const char *format, const union sp_value *arguments, const char *expected,
		   sp_size expected_size)
{
	struct sp_context *c = unit_begin(0);
	const char *output;
	sp_size size;

	sp_printf(c, format, arguments);
	output = unit_take_output(c, &size);
	return size == expected_size && !memcmp(output, expected, size);
}

TEST(binary_sizes_and_padding)
{
	const sp_long letters = 0x4142434445464748;

	CHECK_BYTES("%b", letters, "HGFEDCBA");
	CHECK_BYTES("%2b", letters, "HG");
	CHECK_BYTES("%3b", letters, "HGFEDCBA");
	CHECK_BYTES("%4.2b", letters, "\0\0HG");
	CHECK_BYTES("%-4.2b", letters, "HG\0\0");
	CHECK_BYTES("%10b", letters, "\0\0HGFEDCBA");
	CHECK_BYTES("a%cb", 0, "a\0b");
	CHECK(prints("%05s|", NAME(SP_TEXT("abc")), "  abc\0|", 7));
}

TEST(memory_dumps)
{
	sp_long address = (intptr_t) "Hello\xfe\0world";
	struct sp_context *c = unit_begin(1);

	CHECK_BYTES("%3m", address, "  H");
	CHECK_BYTES("%.9m", address, "Hello\xfe\0wo");
	CHECK_BYTES("%-6.3m|", address, "Hel   |");
	CHECK_BYTES("%#.6M", address, "48656c6c6ffe");
	CHECK_BYTES("%010.3M", address, "    48656c\0");
	CHECK_BYTES("nothing %m", 8, "");
	sp_printf(c, "%M", KEY(8));
	CHECK_STRING(take_error(c), "read fault at 0x8");
	sp_printf(c, "%.5000m", KEY(address));
	CHECK_STRING(take_error(c), "5000 is too many bytes for a memory dump");
}

TEST(only_sprintf_is_cut_short)
{
	struct sp_context *c = unit_begin(0);
	sp_string longest = sp_sprintf(c, "%600d", KEY(1));
	sp_size size;

	CHECK_EQUAL(longest.length, c->string_capacity);
	CHECK_STRING(sp_sprintf(c, "%4b!", KEY(0x414243)), "CBA");
	sp_printf(c, "<%s%3000d>", SP_VALUES({ .text = longest }, { .number = 1 }));
	CHECK_TEXT(unit_take_output(c, &size) + c->string_capacity + 2999, " 1>");
	CHECK_EQUAL(size, c->string_capacity + 3002);
}
