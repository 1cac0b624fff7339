// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads .gopclntab: the pcHeader and _func structures of Go's runtime. */
#include "lib/object/go.h"

#include <string.h>

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2
#define FLAG_ASSEMBLY 4

static struct cursor find_contents(const struct object *object)
{
	Elf *elf = object_elf(object);
	GElf_Shdr header;
	size_t size = 0;
	const uint8_t *bytes = NULL;

	if (elf_section_named(elf, ".gopclntab", &header) ||
	    elf_section_named(elf, ".data.rel.ro.gopclntab", &header))
		bytes = object_bytes_at(object, header.sh_addr, &size);
	return bytes ? (struct cursor){ .next = bytes, .end = bytes + size } : (struct cursor){ 0 };
}

struct go_table go_table_open(const struct object *object)
{
	struct cursor section = find_contents(object), header = section;
	struct go_table table = { 0 };

	if (!section.next)
		return table;

	uint32_t magic = cursor_unsigned(&header, 4);
	unsigned instruction_size = cursor_unsigned(&header, 3) >> 16;
	unsigned word_size = cursor_unsigned(&header, 1);
	uint64_t offset;

	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || (word_size != 4 && word_size != 8))
		return table;
	table.instruction_size = instruction_size;
	table.flags_offset = magic == MAGIC_1_18 ? 37 : 41;
	table.count = cursor_unsigned(&header, word_size);
	cursor_skip(&header, word_size);
	table.text = cursor_unsigned(&header, word_size);
	table.names = cursor_at(section, cursor_unsigned(&header, word_size));
	cursor_skip(&header, 2ULL * word_size);
	table.values = cursor_at(section, cursor_unsigned(&header, word_size));
	table.functions = cursor_at(section, cursor_unsigned(&header, word_size));
	if (header.failed || table.count > cursor_left(&table.functions) / 8 || !table.text ||
	    !object_address_to_offset(object, table.text, &offset))
		table.count = 0;
	return table;
}

static uint32_t field(struct cursor record, unsigned offset, unsigned size)
{
	cursor_skip(&record, offset);
	return cursor_unsigned(&record, size);
}

bool go_function(const struct go_table *table, size_t number, struct go_function *function)
{
	struct cursor entry = cursor_at(table->functions, number * 8);

	function->start = table->text + cursor_unsigned(&entry, 4);

	struct cursor record = cursor_at(table->functions, cursor_unsigned(&entry, 4));
	struct cursor name = cursor_at(table->names, field(record, 4, 4));
	uint32_t frame_sizes = field(record, 16, 4), flags = field(record, table->flags_offset, 1);

	function->end = table->text + cursor_unsigned(&entry, 4);
	function->name = (const char *)name.next;
	function->instruction_size = table->instruction_size;
	function->is_outermost = flags & FLAG_TOP_FRAME;
	function->is_assembly = flags & FLAG_ASSEMBLY;
	function->switches_stacks = flags & FLAG_WRITES_SP;
	function->frame_sizes = cursor_at(table->values, frame_sizes ? frame_sizes : UINT64_MAX);
	return !entry.failed && cursor_left(&record) > table->flags_offset &&
	       function->start < function->end && memchr(name.next, 0, cursor_left(&name));
}

bool go_next_frame_size(struct go_function *function, uint64_t *end, int *size)
{
	struct cursor *frame_sizes = &function->frame_sizes;
	uint32_t change = cursor_leb128(frame_sizes, false);
	uint32_t length = change ? cursor_leb128(frame_sizes, false) : 0;

	*size = (int)((uint32_t)*size + (change >> 1 ^ -(change & 1)));
	*end += (uint64_t)length * function->instruction_size;
	return length && !frame_sizes->failed;
}
