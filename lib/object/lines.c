// SPDX-License-Identifier: GPL-2.0-or-later
/* Flattens every unit's line program into sorted rows. */
#include "lib/object/lines.h"

#include <libiberty/hashtab.h>
#include <stdlib.h>
#include <string.h>

#include "lib/object/identity.h"
#include "lib/util/cache.h"

struct row {
	struct sp_line line; /* `file` counts from the start of the names */
	uint32_t order;
};

struct file_name {
	const char *text;
	uint32_t position;
};

struct builder {
	const struct object *object;
	uint64_t origin, bias;
	struct buffer rows, names;
	htab_t files;
};

static hashval_t hash_file(const void *file)
{
	return htab_hash_string(((const struct file_name *)file)->text);
}

static int same_file(const void *left, const void *right)
{
	return !strcmp(((const struct file_name *)left)->text,
		       ((const struct file_name *)right)->text);
}

static uint32_t name_position(struct builder *builder, const char *text)
{
	struct file_name key = { text, builder->names.length };
	struct file_name **slot = (struct file_name **)htab_find_slot(builder->files, &key, INSERT);

	if (!*slot) {
		*slot = must_alloc(sizeof(key));
		**slot = key;
		buffer_append(&builder->names, text, strlen(text) + 1);
	}
	return (*slot)->position;
}

/* A sequence's end may lie just past its segment. */
static bool row_start(const struct builder *builder, uint64_t address, bool ends, uint32_t *start)
{
	uint64_t offset = address - ends - builder->origin;

	if (!builder->origin && !object_address_to_offset(builder->object, address - ends, &offset))
		return false;
	*start = offset + ends;
	return offset < UINT32_MAX;
}

static void add_unit(struct builder *builder, Dwarf_Lines *lines, size_t count)
{
	const char *last_file = NULL;
	struct row row = { 0 };

	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *line = dwarf_onesrcline(lines, i);
		const char *file = dwarf_linesrc(line, NULL, NULL);
		Dwarf_Addr address;
		bool ends;
		int number;

		if (!file || dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) ||
		    dwarf_lineendsequence(line, &ends) ||
		    !row_start(builder, address + builder->bias, ends, &row.line.start))
			continue;
		if (file != last_file)
			row.line.file = name_position(builder, file);
		last_file = file;
		row.line.line = ends ? 0 : number;
		/* Of the rows at one address the last applies, ignoring ends of sequences. */
		row.order = ends ? 0 : builder->rows.length / sizeof(row) + 1;
		buffer_append(&builder->rows, &row, sizeof(row));
	}
}

static int compare_rows(const void *left_row, const void *right_row)
{
	const struct row *left = left_row, *right = right_row;

	if (left->line.start != right->line.start)
		return left->line.start < right->line.start ? -1 : 1;
	return (left->order > right->order) - (left->order < right->order);
}

/* Keeps the rows that change something, and returns their number. */
static size_t sort_rows(struct row *rows, size_t count)
{
	size_t kept = 0;

	qsort(rows, count, sizeof(*rows), compare_rows);
	for (size_t i = 0; i < count; i++) {
		if (i + 1 < count && rows[i + 1].line.start == rows[i].line.start)
			continue;
		if (!kept || rows[kept - 1].line.line != rows[i].line.line ||
		    rows[kept - 1].line.file != rows[i].line.file)
			rows[kept++] = rows[i];
	}
	return kept;
}

static bool write_table(struct builder *builder, struct buffer *table)
{
	struct row *rows = (struct row *)builder->rows.bytes;
	size_t count = rows ? sort_rows(rows, builder->rows.length / sizeof(*rows)) : 0;
	size_t names = sizeof(struct sp_line_table) + count * sizeof(struct sp_line);
	struct sp_line_table header = { SP_LINES_MAGIC, SP_LINES_VERSION,
					names + builder->names.length, count };

	if (!count || names + builder->names.length > UINT32_MAX)
		return false;
	buffer_append(table, &header, sizeof(header));
	for (size_t i = 0; i < count; i++) {
		rows[i].line.file += names;
		buffer_append(table, &rows[i].line, sizeof(rows[i].line));
	}
	buffer_append(table, builder->names.bytes, builder->names.length);
	return true;
}

static bool compile(struct object *object, uint64_t origin, struct buffer *table)
{
	struct builder builder = { .object = object, .origin = origin };
	Dwarf *dwarf = object_dwarf(object, &builder.bias);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	bool found;

	if (!dwarf)
		return false;
	builder.files = htab_create(64, hash_file, same_file, free);
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		Dwarf_Lines *lines;
		size_t count;

		if (!dwarf_getsrclines(&die, &lines, &count))
			add_unit(&builder, lines, count);
	}
	found = write_table(&builder, table);
	htab_delete(builder.files);
	buffer_free(&builder.rows);
	buffer_free(&builder.names);
	return found;
}

bool object_line_table(struct object *object, uint64_t origin, struct buffer *table)
{
	AUTO_BUFFER struct buffer identity = { 0 };
	const uint64_t variant[] = { SP_LINES_VERSION, origin };
	struct cache_key key = { 0 };
	size_t start = table->length;

	object_identity(object, &identity);
	cache_key_add(&key, identity.bytes, identity.length);
	cache_key_add(&key, variant, sizeof(variant));
	if (cache_load("lines", &key, table))
		return true;
	if (!compile(object, origin, table))
		return false;
	cache_store("lines", &key, table->bytes + start, table->length - start);
	return true;
}

static size_t names_start(const struct sp_line_table *table)
{
	return sizeof(*table) + table->count * sizeof(*table->rows);
}

static void append_rows(struct buffer *table, const struct sp_line_table *part, size_t names)
{
	for (uint32_t i = 0; i < part->count; i++) {
		struct sp_line row = part->rows[i];

		row.file += names - names_start(part);
		buffer_append(table, &row, sizeof(row));
	}
}

void line_table_append(struct buffer *table, const struct sp_line_table *part)
{
	const struct sp_line_table *first = (const struct sp_line_table *)table->bytes;
	struct sp_line_table header = *part;
	struct buffer joined = { 0 };

	if (!table->length) {
		buffer_append(table, part, part->size);
		return;
	}
	header.count += first->count;
	header.size += first->size - sizeof(header);
	buffer_append(&joined, &header, sizeof(header));
	append_rows(&joined, first, names_start(&header));
	append_rows(&joined, part, names_start(&header) + first->size - names_start(first));
	buffer_append(&joined, table->bytes + names_start(first), first->size - names_start(first));
	buffer_append(&joined, (const char *)part + names_start(part),
		      part->size - names_start(part));
	buffer_free(table);
	*table = joined;
}
