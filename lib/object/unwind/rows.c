// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges lists of rows and packs the result into a table. */
#include "lib/object/unwind/compiler.h"

#include <string.h>

void rows_add(row_list *rows, uint64_t start, uint64_t end, uint32_t rule)
{
	struct row *last = rows->count ? &rows->items[rows->count - 1] : NULL;

	if (rows->count && start < last->end)
		start = last->end;
	if (start >= end || end > UINT32_MAX)
		return;
	if (rows->count && last->end == start && last->rule == rule)
		last->end = end;
	else
		array_push(rows, { start, end, rule });
}

void rows_fill(row_list *rows, row_list fallback)
{
	if (!fallback.count) {
		free(fallback.items);
		return;
	}
	if (!rows->count) {
		free(rows->items);
		*rows = fallback;
		return;
	}

	row_list merged = { .capacity = rows->count + fallback.count };
	size_t next = 0;

	merged.items = must_realloc(NULL, merged.capacity * sizeof(*merged.items));
	for (size_t i = 0; i <= rows->count; i++) {
		uint32_t gap_end = i < rows->count ? rows->items[i].start : UINT32_MAX;

		for (; next < fallback.count && fallback.items[next].start < gap_end; next++) {
			const struct row *row = &fallback.items[next];

			rows_add(&merged, row->start, row->end < gap_end ? row->end : gap_end,
				 row->rule);
			if (row->end > gap_end)
				break;
		}
		if (i < rows->count)
			rows_add(&merged, gap_end, rows->items[i].end, rows->items[i].rule);
	}
	free(rows->items);
	free(fallback.items);
	*rows = merged;
}

const struct row *rows_find(const row_list *rows, uint64_t offset)
{
	size_t count = array_count_up_to(rows, start, offset);

	return count && rows->items[count - 1].end > offset ? &rows->items[count - 1] : NULL;
}

/* Packed rows have no end offset. A gap, and the end of the table, need a row with rule 0. */
static bool precedes_gap(const row_list *rows, const struct row *row)
{
	return row == &rows->items[rows->count - 1] || row[1].start != row->end;
}

static uint32_t reserve(struct sp_unwind_table *header, size_t size)
{
	header->size += size;
	return header->size - size;
}

static struct sp_unwind_table lay_out(const struct compiler *compiler, const row_list *rows)
{
	struct sp_unwind_table header = {
		.magic = SP_UNWIND_MAGIC,
		.version = SP_UNWIND_VERSION,
		.machine = compiler->machine,
		.size = sizeof(header),
		.rule_count = compiler->rules.count,
		.operation_count = compiler->operations.count,
	};

	vector_each(row, rows)
		header.row_count += 1 + precedes_gap(rows, row);
	if (rows->count) {
		uint32_t length = rows->items[rows->count - 1].end - rows->items[0].start;

		header.code_start = rows->items[0].start;
		header.block_count = (length >> SP_UNWIND_BLOCK_SHIFT) + 1;
	}
	header.rules = reserve(&header, header.rule_count * sizeof(struct sp_unwind_rule));
	header.operations =
		reserve(&header, header.operation_count * sizeof(struct sp_unwind_operation));
	header.index = reserve(&header, (header.block_count + 1) * sizeof(uint32_t));
	header.row_rules = reserve(&header, header.row_count * sizeof(uint16_t));
	header.row_starts = reserve(&header, header.row_count);
	return header;
}

static void put_row(struct sp_unwind_table *table, uint32_t number, uint32_t start, uint32_t rule)
{
	uint32_t position = start - table->code_start;

	((uint32_t *)SP_UNWIND_PART(table, index))[(position >> SP_UNWIND_BLOCK_SHIFT) + 1]++;
	((uint16_t *)SP_UNWIND_PART(table, row_rules))[number] = rule;
	((uint8_t *)SP_UNWIND_PART(table, row_starts))[number] = position;
}

struct sp_unwind_table *rows_to_table(const struct compiler *compiler, const row_list *rows)
{
	struct sp_unwind_table header = lay_out(compiler, rows);
	struct sp_unwind_table *table = must_alloc(header.size);
	uint32_t *index = (uint32_t *)((char *)table + header.index);
	uint32_t number = 0;

	*table = header;
	memcpy((char *)table + header.rules, compiler->rules.items,
	       header.operations - header.rules);
	if (header.operation_count)
		memcpy((char *)table + header.operations, compiler->operations.items,
		       header.index - header.operations);
	vector_each(row, rows) {
		put_row(table, number++, row->start, row->rule);
		if (precedes_gap(rows, row))
			put_row(table, number++, row->end, 0);
	}
	for (uint32_t block = 0; block < header.block_count; block++)
		index[block + 1] += index[block];
	return table;
}
