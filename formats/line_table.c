// SPDX-License-Identifier: GPL-2.0-or-later
/* Validates and searches line tables, which symfileline() and related functions use. */
#include "formats/line_table.h"
#include "formats/search.h"

const char *sp_line_table_check(const void *bytes, sp_size size)
{
	const struct sp_line_table *table = bytes;
	sp_u32 i;

	if (size <= sizeof(*table) || table->magic != SP_LINES_MAGIC ||
	    table->version != SP_LINES_VERSION || table->size != size)
		return "its header is wrong";
	if (table->count > (size - sizeof(*table)) / sizeof(struct sp_line))
		return "its rows overrun it";
	if (((const char *)bytes)[size - 1])
		return "its last name does not end";
	for (i = 0; i < table->count; i++)
		if (table->rows[i].file >= size)
			return "a name lies outside it";
	return NULL;
}

const struct sp_line *sp_line_table_find(const struct sp_line_table *table, sp_u64 offset)
{
	sp_u32 low =
		sp_count_up_to(&table->rows->start, sizeof(*table->rows), table->count, offset);

	return low && table->rows[low - 1].line ? &table->rows[low - 1] : NULL;
}
