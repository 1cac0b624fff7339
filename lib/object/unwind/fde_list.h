/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists the functions that a CFI section describes. libdw only answers for a given address. */
#ifndef SPILE_OBJECT_UNWIND_FDE_LIST_H
#define SPILE_OBJECT_UNWIND_FDE_LIST_H

#include "lib/object/array.h"
#include "lib/object/cursor.h"
#include "lib/object/object.h"

struct cfi_section {
	const unsigned char *identification; /* the ELF header's */
	Elf_Data *data;
	uint64_t address;
	bool is_eh_frame;
};

struct fde {
	uint64_t start, end;
	uint64_t cie;		    /* its place in the section */
	struct cursor instructions; /* with `failed` set if libdw must not run them */
	size_t cie_size;	    /* of the CIE's instructions */
};

typedef VECTOR(struct fde) fde_list;

/* Sorted by address. Damaged entries are left out. The caller frees the items. */
fde_list list_fdes(const struct cfi_section *section);

/* Reads a pointer in one of the DW_EH_PE_ encodings. */
uint64_t read_encoded(const struct cfi_section *section, struct cursor *cursor, unsigned encoding);

#endif
