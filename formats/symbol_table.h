/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An object's symbols by file offset: one relocation-free block, aligned to 4. */
#ifndef SPILE_FORMATS_SYMBOL_TABLE_H
#define SPILE_FORMATS_SYMBOL_TABLE_H

#include "formats/types.h"

#define SP_SYMBOLS_MAGIC 0x59535053 /* "SPSY" */
#define SP_SYMBOLS_VERSION 1

struct sp_symbol {
	sp_u32 from; /* the sort key: `start`, or the end of a symbol nested in this one */
	sp_u32 start, size;
	sp_u32 name; /* the offset of its NUL-terminated name from the table's start */
};

struct sp_symbol_table {
	sp_u32 magic;
	sp_u32 version;
	sp_u32 size; /* of the whole table */
	sp_u32 count;
	struct sp_symbol symbols[]; /* followed by the names */
};

/* NULL if the `size` bytes are a table that is safe to use, else what is wrong with them. */
const char *sp_symbol_table_check(const void *bytes, sp_size size);

/* The innermost symbol that covers a file offset, or NULL. Pass a return address minus 1. */
const struct sp_symbol *sp_symbol_table_find(const struct sp_symbol_table *table, sp_u64 offset);

static inline const char *sp_symbol_name(const struct sp_symbol_table *table,
					 const struct sp_symbol *symbol)
{
	return (const char *)table + symbol->name;
}

#endif
