/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes procedure linkage tables, which have no symbols and, from some linkers, no CFI. */
#ifndef SPILE_OBJECT_PLT_H
#define SPILE_OBJECT_PLT_H

#include "lib/object/array.h"
#include "lib/object/object.h"

/* The code from one change of the stack, or one jump, to the next. */
struct plt_piece {
	uint64_t start, end; /* addresses */
	uint64_t entry;	     /* where its stub starts, after any padding */
	uint64_t got_slot;   /* the address that it finally jumps through, or 0 */
	int words;	     /* that have been pushed since the call */
};

typedef VECTOR(struct plt_piece) plt_pieces;

/* In the order of the sections. The caller frees the items. */
plt_pieces decode_plt(const struct object *object);

/* Reads either kind of relocation. False past the last. */
bool read_relocation(Elf_Data *data, int number, GElf_Rela *relocation);

#endif
