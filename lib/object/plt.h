/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes procedure linkage tables, which have no symbols and, from some linkers, no CFI. */
#ifndef SPILE_OBJECT_PLT_H
#define SPILE_OBJECT_PLT_H

#include "lib/object/array.h"
#include "lib/object/object.h"

/* A range of PLT code, which ends at a push or a jump. */
struct plt_piece {
	uint64_t start, end; /* addresses */
	uint64_t entry;	     /* where its stub starts, after any padding */
	uint64_t got_slot;   /* the address that it finally jumps through, or 0 */
	int words;	     /* pushed since the call */
};

typedef VECTOR(struct plt_piece) plt_pieces;

/* In the order of the sections. The caller frees the items. */
plt_pieces decode_plt(const struct object *object);

/* `name` is NULL if the relocation has no symbol. */
typedef void relocation_visitor(void *context, uint64_t address, const char *name, uint64_t addend);

void each_dynamic_relocation(const struct object *object, relocation_visitor *visit, void *context);

/* Reads a relocation with or without an addend. False past the last. */
bool read_relocation(Elf_Data *data, int number, GElf_Rela *relocation);

#endif
