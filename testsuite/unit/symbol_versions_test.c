// SPDX-License-Identifier: GPL-2.0-or-later
/* Each format's bytes, as its definition in the kernel or in Ubuntu's patch gives them. */
#include <string.h>

#include "testsuite/unit/check.h"
#include "translator/module/symbol_versions.h"

enum {
	FIXED,
	VARIABLE,
	EXTENDED_CRCS,
	EXTENDED_NAMES
};

#define LONG_NAME "a_symbol_whose_name_is_longer_than_a_fixed_record_can_hold"
#define CHECK_BYTES(section, literal)                                                              \
	CHECK((section).length == sizeof(literal) - 1 &&                                           \
	      memcmp((section).bytes, literal, (section).length) == 0)

static struct buffer encode(int format)
{
	struct buffer section = { 0 };

	version_formats[format].append(&section, "kfree", 0x04030201);
	version_formats[format].append(&section, "ksize123", 0x08070605);
	return section;
}

TEST(fixed_records_have_64_bytes)
{
	AUTO_BUFFER struct buffer section = encode(FIXED);

	version_formats[FIXED].append(&section, LONG_NAME, 1);
	CHECK_EQUAL(section.length, 128);
	CHECK(memcmp(section.bytes + 64, "\5\6\7\10\0\0\0\0ksize123\0", 17) == 0);
}

TEST(ubuntu_records_give_their_own_size)
{
	AUTO_BUFFER struct buffer section = encode(VARIABLE);

	CHECK_BYTES(section, "\20\0\0\0\1\2\3\4kfree\0\0\0"
			     "\24\0\0\0\5\6\7\10ksize123\0\0\0\0");
}

TEST(extended_sections_run_in_parallel)
{
	AUTO_BUFFER struct buffer crcs = encode(EXTENDED_CRCS), names = encode(EXTENDED_NAMES);

	CHECK_BYTES(crcs, "\1\2\3\4\5\6\7\10");
	CHECK_BYTES(names, "kfree\0ksize123\0");
}

TEST(the_two_formats_of_one_section_are_told_apart)
{
	for (int written = FIXED; written <= VARIABLE; written++) {
		AUTO_BUFFER struct buffer section = encode(written);

		for (int sought = FIXED; sought <= VARIABLE; sought++)
			CHECK_EQUAL(version_format_matches(&version_formats[sought], section.bytes,
							   section.length, "kfree", 0x04030201),
				    sought == written);
	}
}
