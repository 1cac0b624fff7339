/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds a symbol table from a plain list, in which symbols may share an address or overlap. */
#ifndef SPILE_OBJECT_SYMBOLS_H
#define SPILE_OBJECT_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/object/array.h"
#include "formats/symbol_table.h"

/* In order of preference, for choosing among aliases. */
enum symbol_rank {
	SYMBOL_GLOBAL,
	SYMBOL_WEAK,
	SYMBOL_OLD_VERSION,
	SYMBOL_LOCAL,
};

struct listed_symbol {
	const char *name;
	size_t name_length;
	uint64_t start, size;
	uint64_t limit; /* a symbol of size 0 extends to the next one, at most to here */
	enum symbol_rank rank;
};

typedef VECTOR(struct listed_symbol) symbol_list; /* on the heap: see array_push() */

/* Sorts by address, with the best of each set of aliases first. */
void symbol_list_sort(symbol_list *symbols);

/* Sorts the list too. Symbols beyond 4 GB are omitted. The caller frees the table. */
struct sp_symbol_table *symbol_list_to_table(symbol_list *symbols, bool demangled);

#endif
