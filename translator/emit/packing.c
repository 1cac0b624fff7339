// SPDX-License-Identifier: GPL-2.0-or-later
/* <spile/packed.h> has the form of a row. */
#include "translator/emit/packing.h"

#include <spile/packed.h>

#include "translator/c_literals.h"

#define LETTERS_PER_LINE 960

struct packed_column {
	const char *member;
	const char *expression; /* C that makes the member from `value` */
	const char *last_string;
	uint64_t last_value;
};

struct packed_table {
	struct packing *packing;
	const char *name, *as_target;
	VECTOR(struct packed_column) columns;
	struct buffer letters;
	size_t row_count;
};

struct packed_table *packed_table_new(struct packing *packing, const char *name)
{
	struct packed_table *table = arena_new(struct packed_table);

	table->packing = packing;
	table->name = name;
	table->as_target = arena_printf("%s + value", name);
	vector_push(&packing->tables, table);
	return table;
}

static void put_digits(struct buffer *letters, uint64_t number, char zero)
{
	if (number >= SP_PACKED_BASE)
		put_digits(letters, number / SP_PACKED_BASE, 'a');
	buffer_putc(letters, (char)(zero + number % SP_PACKED_BASE));
}

static struct packed_column *column_of(struct packed_table *table, const char *member,
				       const char *expression)
{
	vector_each(column, &table->columns)
		if (!strcmp(column->member, member))
			return column;
	vector_push(&table->columns,
		    (struct packed_column){ .member = member, .expression = expression });
	return &table->columns.items[table->columns.count - 1];
}

static void pack(struct packed_table *table, struct packed_column *column, uint64_t value)
{
	size_t index = column - table->columns.items;
	bool repeats = value == column->last_value;

	put_digits(&table->letters, 2 * index + 1 + repeats, 'A');
	if (!repeats)
		put_digits(&table->letters, value, 'A');
	column->last_value = value;
}

void pack_number(struct packed_table *table, const char *member, uint64_t number)
{
	pack(table, column_of(table, member, "value"), number);
}

static uint64_t add_string(struct packing *packing, const char *string)
{
	const string_list *strings = &packing->strings;

	if (!strings->count || strcmp(strings->items[strings->count - 1], string) != 0) {
		vector_push(&packing->strings, string);
		packing->last_string_offset = packing->string_bytes;
		packing->string_bytes += strlen(string) + 1;
	}
	return packing->last_string_offset;
}

/* Nearly every string that repeats is that of the row above or of the member before. */
void pack_string(struct packed_table *table, const char *member, const char *string)
{
	struct packed_column *column = column_of(table, member, "strings + value");
	bool repeats = column->last_string && !strcmp(column->last_string, string);

	pack(table, column, repeats ? column->last_value : add_string(table->packing, string));
	column->last_string = string;
}

void pack_handler(struct packed_table *table, const char *member, const char *handler)
{
	struct packing *packing = table->packing;
	const size_t *number = name_table_get(&packing->handler_numbers, handler);

	if (!number) {
		number = arena_copy(&packing->handlers.count, sizeof(*number));
		name_table_put(&packing->handler_numbers, handler, number);
		vector_push(&packing->handlers, handler);
	}
	pack(table, column_of(table, member, "handlers[value]"), *number);
}

void pack_reference(struct packed_table *table, const char *member,
		    const struct packed_table *target)
{
	pack(table, column_of(table, member, target->as_target), target->row_count);
}

void pack_end_of_row(struct packed_table *table)
{
	put_digits(&table->letters, 0, 'A');
	table->row_count++;
}

static void emit_strings(struct text *text, const string_list *strings)
{
	put_line(text, "static const char strings[] =");
	vector_each(string, strings) {
		buffer_puts(text->buffer, "\t\t\"");
		c_escape(text->buffer, *string);
		buffer_puts(text->buffer, "\\0\"\n");
	}
	put_line(text, "\t\"\";");
}

static void emit_table(struct text *text, const struct packed_table *table)
{
	const struct buffer *letters = &table->letters;

	put_blank(text);
	put_open(text, "%s", "");
	put_line(text, "static sp_u64 values[%zu];", table->columns.count);
	put_line(text, "const char *next =");
	for (size_t at = 0; at < letters->length; at += LETTERS_PER_LINE)
		put_line(text, "\t\"%.*s\"", LETTERS_PER_LINE, letters->bytes + at);
	put_line(text, "\t\"\";");
	put_blank(text);
	put_line(text, "for (sp_size row = 0; row < %zu; row++)", table->row_count);
	text->depth++;
	put_open(text, "for (int column; (column = sp_unpack_column(&next, values)) >= 0;)");
	put_line(text, "sp_u64 value = values[column];");
	put_blank(text);
	for (size_t i = 0; i < table->columns.count; i++) {
		const struct packed_column *column = &table->columns.items[i];

		put_line(text, "%sif (column == %zu)", i ? "else " : "", i);
		put_line(text, "\t%s[row].%s = %s;", table->name, column->member,
			 column->expression);
	}
	put_close(text, "");
	text->depth--;
	put_close(text, "");
}

void emit_unpacking(struct text *text, struct packing *packing)
{
	put_blank(text);
	put_line(text, "#include <spile/packed.h>");
	put_blank(text);
	put_line(text, "static void " UNPACK_FUNCTION "(void)");
	put_open(text, "%s", "");
	put_open(text, "static void (*const handlers[])(struct sp_context *c) =");
	vector_each(handler, &packing->handlers)
		put_line(text, "%s,", *handler);
	put_close(text, ";");
	emit_strings(text, &packing->strings);
	vector_each(table, &packing->tables) {
		emit_table(text, *table);
		buffer_free(&(*table)->letters);
	}
	put_close(text, "");
}
