/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Long tables as text, and a function that fills them in when the module starts. An initializer
 * costs the compiler, the assembler and the linker far more, and each pointer in it a relocation.
 */
#ifndef SPILE_EMIT_PACKING_H
#define SPILE_EMIT_PACKING_H

#include <stdint.h>

#include "lib/util/name_table.h"
#include "lib/util/vector.h"
#include "translator/emit/text.h"

#define UNPACK_FUNCTION "unpack_tables"

/* What the tables of one module share. Zero-filled is empty. */
struct packing {
	VECTOR(struct packed_table *) tables;
	string_list handlers;
	struct name_table handler_numbers;
	string_list strings;
	uint64_t string_bytes, last_string_offset;
};

/* `name` is a zero-filled array, which the caller defines. */
struct packed_table *packed_table_new(struct packing *packing, const char *name);

/* Each sets a member of the current row. */
void pack_number(struct packed_table *table, const char *member, uint64_t number);
void pack_string(struct packed_table *table, const char *member, const char *string);
void pack_handler(struct packed_table *table, const char *member, const char *handler);
/* Points the member at the next row that `target` gets. */
void pack_reference(struct packed_table *table, const char *member,
		    const struct packed_table *target);
void pack_end_of_row(struct packed_table *table);

/* Defines UNPACK_FUNCTION, and frees the tables. */
void emit_unpacking(struct text *text, struct packing *packing);

#endif
