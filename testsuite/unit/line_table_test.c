// SPDX-License-Identifier: GPL-2.0-or-later
/* The line tables that go to the kernel, against libdw and against damage. */
#include <string.h>

#include "lib/object/lines.h"
#include "lib/object/source_lines.h"
#include "lib/util/cache.h"
#include "testsuite/unit/check.h"

#define MOST_OFFSETS 0x4000

static bool compile(struct object **object, struct buffer *table)
{
	cache_disable();
	return CHECK(!object_open(check_sample("frames"), object)) &&
	       CHECK(object_line_table(*object, 0, table)) &&
	       CHECK(!sp_line_table_check(table->bytes, table->length));
}

TEST(every_address_agrees_with_libdw)
{
	AUTO_BUFFER struct buffer table = { 0 };
	AUTO_OBJECT struct object *object = NULL;
	int known = 0, wrong = 0;

	if (!compile(&object, &table))
		return;
	for (uint64_t offset = 0, address; offset < MOST_OFFSETS; offset++) {
		const struct sp_line *row = sp_line_table_find((void *)table.bytes, offset);
		struct source_line lines[8];

		if (!object_offset_to_address(object, offset, &address) ||
		    !object_source_lines(object, address, lines, COUNT_OF(lines)) || !lines->file)
			continue;
		known++;
		wrong += !row || row->line != lines->line ||
			 strcmp(basename(table.bytes + row->file), basename(lines->file)) != 0;
	}
	CHECK(known > 1000);
	CHECK_EQUAL(wrong, 0);
	CHECK(!sp_line_table_find((void *)table.bytes, 0));
	CHECK(!sp_line_table_find((void *)table.bytes, UINT64_MAX));
}

TEST(damage_is_refused)
{
	AUTO_BUFFER struct buffer bytes = { 0 };
	AUTO_OBJECT struct object *object = NULL;
	struct sp_line_table *table;

	if (!compile(&object, &bytes))
		return;
	table = (struct sp_line_table *)bytes.bytes;
	CHECK_TEXT(sp_line_table_check(table, bytes.length - 1), "its header is wrong");
	table->rows[0].file = table->size;
	CHECK_TEXT(sp_line_table_check(table, bytes.length), "a name lies outside it");
	bytes.bytes[bytes.length - 1] = 'x';
	CHECK_TEXT(sp_line_table_check(table, bytes.length), "its last name does not end");
	table->count = UINT32_MAX;
	CHECK_TEXT(sp_line_table_check(table, bytes.length), "its rows overrun it");
}
