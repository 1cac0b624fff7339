/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists the functions that a CFI section describes. libdw only answers for a given address. */
#ifndef SPILE_OBJECT_UNWIND_FDE_LIST_H
#define SPILE_OBJECT_UNWIND_FDE_LIST_H

#include "lib/object/array.h"
#include "lib/object/cursor.h"
#include "lib/object/object.h"

/* The deepest nesting of DW_CFA_remember_state that is accepted. */
#define CFI_MAX_REMEMBERED 256

struct cfi_section {
	const unsigned char *identification; /* the ELF header's */
	Elf_Data *data;
	uint64_t address;
	bool is_eh_frame;
};

struct fde {
	uint64_t start, end;
	uint64_t cie;		    /* its offset in the section */
	struct cursor instructions; /* with `failed` set if libdw must not run them */
	size_t cie_size;	    /* of the CIE's instructions */
	uint64_t code_alignment;
	unsigned encoding; /* of addresses */
};

typedef VECTOR(struct fde) fde_list;

/* Sorted by address. Damaged entries are left out. The caller frees the items. */
fde_list list_fdes(const struct cfi_section *section);

/*
 * Steps over one of an FDE's instructions and returns its opcode. If the instruction moves to the
 * next row, it updates *address.
 */
unsigned read_cfi_instruction(const struct cfi_section *section, const struct fde *fde,
			      struct cursor *cursor, uint64_t *address);

/* Reads a pointer in one of the DW_EH_PE_ encodings. */
uint64_t read_encoded(const struct cfi_section *section, struct cursor *cursor, unsigned encoding);

#endif
