// SPDX-License-Identifier: GPL-2.0-or-later
/* An entry is a count, the symbols with an offset in place of each name, and the names. */
#include "translator/debuginfo/symbol_cache.h"

#include <string.h>

#include "lib/util/cleanup.h"

#define CACHE_KIND "kernel-symbols"

struct entry {
	uint64_t count;
	struct symbol symbols[];
};

bool symbols_load(const struct cache_key *key, symbol_list *list)
{
	struct entry *entry = cache_map(CACHE_KIND, key);

	if (!entry)
		return false;
	*list = (symbol_list){ .items = entry->symbols, .count = entry->count };
	list->capacity = list->count;
	vector_each(symbol, list)
		symbol->name = (const char *)(list->items + list->count) + (uintptr_t)symbol->name;
	return true;
}

void symbols_store(const struct cache_key *key, const symbol_list *list)
{
	AUTO_BUFFER struct buffer entry = { 0 }, names = { 0 };
	uint64_t count = list->count;

	buffer_append(&entry, &count, sizeof(count));
	vector_each(symbol, list) {
		struct symbol stored = *symbol;

		stored.name = (const char *)names.length; // NOLINT(performance-no-int-to-ptr)
		buffer_append(&entry, &stored, sizeof(stored));
		buffer_append(&names, symbol->name, strlen(symbol->name) + 1);
	}
	buffer_append(&entry, names.bytes, names.length);
	cache_store(CACHE_KIND, key, entry.bytes, entry.length);
}
