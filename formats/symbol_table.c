// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks and searches symbol tables. */
#include "formats/symbol_table.h"

#include "formats/search.h"

const char *sp_symbol_table_check(const void *bytes, sp_size size)
{
	const struct sp_symbol_table *table = bytes;

	if (size < sizeof(*table) || (sp_size)bytes % 4 || table->magic != SP_SYMBOLS_MAGIC)
		return "it is not a symbol table";
	if (table->version != SP_SYMBOLS_VERSION)
		return "its version is unknown";

	sp_u64 names = sizeof(*table) + (sp_u64)table->count * sizeof(struct sp_symbol);

	if (table->size != size || names > size)
		return "its size is wrong";
	if (table->count && ((const char *)bytes)[size - 1])
		return "its last name has no end";
	for (sp_u32 i = 0; i < table->count; i++) {
		const struct sp_symbol *symbol = &table->symbols[i];

		if (symbol->name < names || symbol->name >= size)
			return "a name lies outside it";
		if (symbol->start > symbol->from || (i && symbol[-1].from >= symbol->from))
			return "its symbols are out of order";
	}
	return NULL;
}

const struct sp_symbol *sp_symbol_table_find(const struct sp_symbol_table *table, sp_u64 offset)
{
	sp_u32 low = sp_count_up_to(&table->symbols->from, sizeof(*table->symbols), table->count,
				    offset);

	if (!low)
		return NULL;

	const struct sp_symbol *symbol = &table->symbols[low - 1];

	return offset - symbol->start < symbol->size ? symbol : NULL;
}
