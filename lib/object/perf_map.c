// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads perf map files. A compiler reuses its memory, so later lines override earlier ones. */
#include "lib/object/perf_map.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "lib/object/symbols.h"
#include "lib/util/buffer.h"

#define LONGEST_LINE 4096

struct entry {
	struct perf_map_symbol symbol;
	size_t line_number;
	uint64_t reach; /* the highest end of this entry and those sorted before it */
};

struct perf_map {
	VECTOR(struct entry) entries;
	bool sorted;
	struct buffer line; /* the part that has arrived */
};

struct perf_map *perf_map_new(void)
{
	return must_alloc(sizeof(struct perf_map));
}

void perf_map_free(struct perf_map *map)
{
	if (!map)
		return;
	vector_each(entry, &map->entries)
		free(entry->symbol.name);
	free(map->entries.items);
	buffer_free(&map->line);
	free(map);
}

static bool read_number(const char **text, uint64_t *number)
{
	char *end;

	if (!isxdigit((unsigned char)**text))
		return false;
	*number = strtoull(*text, &end, 16);
	*text = end + strspn(end, " \t");
	return *text != end;
}

static void add_line(struct perf_map *map, const char *line)
{
	struct perf_map_symbol symbol;

	if (!read_number(&line, &symbol.start) || !read_number(&line, &symbol.size) ||
	    symbol.start + symbol.size <= symbol.start || !*line || *line == '\r')
		return;
	symbol.name = must_printf("%.*s", (int)strcspn(line, "\r"), line);
	array_push(&map->entries, { .symbol = symbol, .line_number = map->entries.count });
	map->sorted = false;
}

void perf_map_append(struct perf_map *map, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (bytes[i] == '\n') {
			add_line(map, buffer_text(&map->line));
			buffer_remove(&map->line, 0, map->line.length);
		} else if (map->line.length < LONGEST_LINE) {
			buffer_putc(&map->line, bytes[i]);
		}
	}
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return three_way(a->symbol.start, b->symbol.start);
}

static void sort_entries(struct perf_map *map)
{
	uint64_t reach = 0;

	array_sort(&map->entries, compare_entries);
	vector_each(entry, &map->entries) {
		if (reach < entry->symbol.start + entry->symbol.size)
			reach = entry->symbol.start + entry->symbol.size;
		entry->reach = reach;
	}
	map->sorted = true;
}

const struct perf_map_symbol *perf_map_find(struct perf_map *map, uint64_t address)
{
	const struct entry *latest = NULL;

	if (!map->sorted)
		sort_entries(map);
	for (size_t i = array_count_up_to(&map->entries, symbol.start, address);
	     i-- && address < map->entries.items[i].reach;) {
		const struct entry *entry = &map->entries.items[i];

		if (address - entry->symbol.start < entry->symbol.size &&
		    (!latest || entry->line_number > latest->line_number))
			latest = entry;
	}
	return latest ? &latest->symbol : NULL;
}

struct sp_symbol_table *perf_map_symbol_table(struct perf_map *map, uint64_t *base)
{
	symbol_list symbols = { 0 };

	if (!map->sorted)
		sort_entries(map);
	*base = map->entries.count ? map->entries.items[0].symbol.start : 0;
	vector_each(entry, &map->entries) {
		const struct perf_map_symbol *symbol = &entry->symbol;

		if (perf_map_find(map, symbol->start) == symbol)
			array_push(&symbols,
				   { symbol->name, strlen(symbol->name),
				     .start = symbol->start - *base, .size = symbol->size });
	}

	struct sp_symbol_table *table = symbol_list_to_table(&symbols, false);

	free(symbols.items);
	return table;
}
