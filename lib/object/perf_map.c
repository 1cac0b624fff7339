// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads perf map files. A JIT compiler reuses memory, so later lines override earlier ones. */
#include "lib/object/perf_map.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "lib/object/symbols.h"
#include "lib/util/buffer.h"

#define LONGEST_LINE 4096

/* The addresses from one entry's start or end up to the next. */
struct piece {
	uint64_t start;
	const struct perf_map_symbol *symbol; /* or NULL */
	size_t next_open;		      /* no piece before that one lacks a symbol */
};

struct perf_map {
	VECTOR(struct perf_map_symbol) entries; /* as they were written */
	VECTOR(struct piece) pieces;
	struct buffer line; /* an incomplete last line */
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
		free(entry->name);
	free(map->entries.items);
	free(map->pieces.items);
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
	array_push(&map->entries, symbol);
}

static int compare_pieces(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return three_way(a->start, b->start);
}

static size_t first_open(struct piece *pieces, size_t from)
{
	while (pieces[from].next_open != from)
		from = pieces[from].next_open = pieces[pieces[from].next_open].next_open;
	return from;
}

/* Assigns pieces to the latest entry first, so each is assigned once, whatever the overlap. */
static void cut_into_pieces(struct perf_map *map)
{
	map->pieces.count = 0;
	vector_each(entry, &map->entries) {
		array_push(&map->pieces, { .start = entry->start });
		array_push(&map->pieces, { .start = entry->start + entry->size });
	}
	array_sort(&map->pieces, compare_pieces);

	struct piece *pieces = map->pieces.items;

	for (size_t i = 0; i < map->pieces.count; i++)
		pieces[i].next_open = i;
	for (size_t n = map->entries.count; n--;) {
		const struct perf_map_symbol *entry = &map->entries.items[n];
		size_t i = array_count_up_to(&map->pieces, start, entry->start) - 1;

		while (pieces[i = first_open(pieces, i)].start < entry->start + entry->size) {
			pieces[i].symbol = entry;
			pieces[i].next_open = i + 1;
		}
	}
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
	cut_into_pieces(map);
}

const struct perf_map_symbol *perf_map_find(const struct perf_map *map, uint64_t address)
{
	size_t count = array_count_up_to(&map->pieces, start, address);

	return count ? map->pieces.items[count - 1].symbol : NULL;
}

/* Symbols must come in order. False if no window is left for this one. */
static bool place_in_window(struct sp_code_windows *windows, const struct perf_map_symbol *symbol,
			    uint64_t *offset)
{
	if (symbol->size > SP_CODE_WINDOW_SIZE)
		return false;
	if (!windows->count || symbol->start - windows->starts[windows->count - 1] >
				       SP_CODE_WINDOW_SIZE - symbol->size) {
		if (windows->count == SP_CODE_WINDOWS)
			return false;
		windows->starts[windows->count++] = symbol->start;
	}
	*offset = sp_offset_in_windows(windows, symbol->start);
	return true;
}

struct sp_symbol_table *perf_map_symbol_table(const struct perf_map *map,
					      struct sp_code_windows *windows)
{
	symbol_list symbols = { 0 };
	uint64_t offset;

	*windows = (struct sp_code_windows){ 0 };
	vector_each(piece, &map->pieces) {
		const struct perf_map_symbol *symbol = piece->symbol;

		if (symbol && symbol->start == piece->start &&
		    place_in_window(windows, symbol, &offset))
			array_push(&symbols, { symbol->name, strlen(symbol->name), .start = offset,
					       .size = symbol->size });
	}

	struct sp_symbol_table *table = symbol_list_to_table(&symbols, false);

	free(symbols.items);
	return table;
}
