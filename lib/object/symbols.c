// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses among aliases, gives labels their sizes and flattens nested symbols. */
#include "lib/object/symbols.h"

#include <string.h>

#include "lib/object/demangle.h"
#include "lib/util/buffer.h"
#include "lib/util/cleanup.h"

#define MAX_NAME_BYTES (1U << 30)

struct builder {
	VECTOR(struct sp_symbol) entries;
	VECTOR(struct sp_symbol) open; /* those that cover the current offset, outermost first */
	struct buffer names;
	bool demangled;
};

/*
 * The name that a programmer would have written: "read" rather than "__libc_read", although the
 * first is weak, and "free" rather than "cfree", which only old programs can link to.
 */
static int compare_aliases(const struct listed_symbol *a, const struct listed_symbol *b)
{
	int order = three_way(!a->size, !b->size);

	if (!order)
		order = three_way(a->rank == SYMBOL_LOCAL, b->rank == SYMBOL_LOCAL);
	if (!order)
		order = three_way(strspn(a->name, "_"), strspn(b->name, "_"));
	if (!order)
		order = three_way(a->rank == SYMBOL_OLD_VERSION, b->rank == SYMBOL_OLD_VERSION);
	if (!order)
		order = three_way(a->name_length, b->name_length);
	if (!order)
		order = three_way(a->rank, b->rank);
	return order ? order : memcmp(a->name, b->name, a->name_length);
}

static int compare_symbols(const void *left, const void *right)
{
	const struct listed_symbol *a = left, *b = right;

	return a->start != b->start ? three_way(a->start, b->start) : compare_aliases(a, b);
}

void symbol_list_sort(symbol_list *symbols)
{
	array_sort(symbols, compare_symbols);
}

static uint32_t add_name(struct builder *builder, const struct listed_symbol *symbol)
{
	size_t offset = builder->names.length;

	buffer_append(&builder->names, symbol->name, symbol->name_length);

	AUTO_FREE char *readable =
		builder->demangled ? demangle(builder->names.bytes + offset) : NULL;

	if (readable) {
		buffer_resize(&builder->names, offset);
		buffer_puts(&builder->names, readable);
	}
	buffer_putc(&builder->names, '\0');
	return offset;
}

static void add_entry(struct builder *builder, struct sp_symbol entry, uint32_t from)
{
	if (builder->entries.count &&
	    builder->entries.items[builder->entries.count - 1].from == from)
		builder->entries.count--;
	entry.from = from;
	array_push(&builder->entries, entry);
}

/* Where a nested symbol ends, adds an entry for the rest of the enclosing one. */
static void close_up_to(struct builder *builder, uint64_t offset)
{
	uint32_t closed = 0;

	for (; builder->open.count; builder->open.count--) {
		struct sp_symbol innermost = builder->open.items[builder->open.count - 1];
		uint32_t end = innermost.start + innermost.size;

		if (end <= closed)
			continue;
		if (closed)
			add_entry(builder, innermost, closed);
		if (end > offset)
			break;
		closed = end;
	}
}

/* `next` is where the following symbol starts. */
static void add_symbol(struct builder *builder, const struct listed_symbol *symbol, uint64_t size,
		       uint64_t next)
{
	close_up_to(builder, symbol->start);
	/* A label inside a function does not rename the rest of it. */
	if (!size && !builder->open.count && symbol->limit > symbol->start)
		size = (next < symbol->limit ? next : symbol->limit) - symbol->start;
	if (!size || symbol->start > UINT32_MAX || size > UINT32_MAX - symbol->start ||
	    builder->names.length > MAX_NAME_BYTES)
		return;

	struct sp_symbol entry = { .start = symbol->start, .size = size };

	entry.name = add_name(builder, symbol);
	add_entry(builder, entry, entry.start);
	array_push(&builder->open, entry);
}

static struct sp_symbol_table *pack(const struct builder *builder)
{
	size_t count = builder->entries.count;
	size_t names = sizeof(struct sp_symbol_table) + count * sizeof(struct sp_symbol);
	struct sp_symbol_table *table = must_alloc(names + builder->names.length);

	*table = (struct sp_symbol_table){ SP_SYMBOLS_MAGIC, SP_SYMBOLS_VERSION,
					   names + builder->names.length, count };
	for (size_t i = 0; i < count; i++) {
		table->symbols[i] = builder->entries.items[i];
		table->symbols[i].name += names;
	}
	memcpy((char *)table + names, buffer_text(&builder->names), builder->names.length);
	return table;
}

struct sp_symbol_table *symbol_list_to_table(symbol_list *symbols, bool demangled)
{
	struct builder builder = { .demangled = demangled };

	symbol_list_sort(symbols);
	for (size_t best = 0, next = 0; best < symbols->count; best = next) {
		const struct listed_symbol *items = symbols->items;
		uint64_t size = 0;

		for (; next < symbols->count && items[next].start == items[best].start; next++)
			size = size > items[next].size ? size : items[next].size;
		add_symbol(&builder, &items[best], size,
			   next < symbols->count ? items[next].start : UINT64_MAX);
	}
	close_up_to(&builder, UINT64_MAX);

	struct sp_symbol_table *table = pack(&builder);

	free(builder.entries.items);
	free(builder.open.items);
	buffer_free(&builder.names);
	return table;
}
