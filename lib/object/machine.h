/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The descriptor of an instruction set: all that is machine-specific about reading an object. */
#ifndef SPILE_OBJECT_MACHINE_H
#define SPILE_OBJECT_MACHINE_H

#include "lib/object/internal.h"
#include "lib/object/plt.h"
#include "formats/machine.h"

struct compiler;

/* The file offsets from `start` to `end` have that rule. */
struct row {
	uint32_t start, end, rule;
};

typedef VECTOR(struct row) row_list; /* sorted, and without overlaps */

/* The offset of a function's first byte, of the first byte after one, or of a global label. */
struct boundary {
	uint64_t offset;
	bool is_function;
};

typedef VECTOR(struct boundary) boundary_list; /* sorted */

/* The code that no unwind data covers. */
struct uncovered_code {
	const row_list *known; /* all other code */
	row_list gaps;	       /* without rules */
	boundary_list boundaries;
	uint64_t entry_point; /* UINT64_MAX if the object has none */
};

/* Each function may be NULL, except the first. */
struct machine {
	unsigned int elf_machine, elf_class;
	enum sp_unwind_machine unwind;
	const char *multiarch;	   /* its folder under /usr/lib */
	uint64_t mode_bits;	   /* bits of a function's address that select a mode */
	bool has_mapping_symbols;  /* such as "$d", which only mark code and data */
	int go_interruption_push;  /* the bytes in which Go's runtime saves a link register */
	const char *padding_bytes; /* besides 0; code that has no others is only padding */
	bool derives_all_paths;	   /* derive_rows() also handles jump tables and the entry point */

	void (*decode_plt)(const struct object *object, plt_pieces *pieces, uint64_t address,
			   const uint8_t *code, size_t size);

	/* Rows that override all others, and rows from the machine's own unwind format. */
	row_list (*override_rows)(struct compiler *compiler);
	row_list (*native_rows)(struct compiler *compiler, row_list *cannot_unwind);
	/* Rows that replace those of `rows`, from .eh_frame, that are known to be wrong. */
	row_list (*corrections)(struct compiler *compiler, const row_list *rows);
	/* Rows for the C runtime's code that is recognised by its bytes. */
	row_list (*runtime_rows)(struct compiler *compiler, const struct uncovered_code *uncovered);
	/* The rows that can be derived with certainty from the instructions. */
	row_list (*derive_rows)(struct compiler *compiler, const struct uncovered_code *uncovered);
	/* The distance to the first instruction that sets up a frame pointer, or `size`. */
	size_t (*find_prologue)(const struct compiler *compiler, const uint8_t *code, size_t size);
};

extern const struct machine x86_64_machine, i386_machine, aarch64_machine, arm_machine;

/* NULL for one that is none of these. */
const struct machine *machine_of(const struct object *object);

bool is_mapping_symbol(const struct object *object, const char *name);

/* The address of a symbol's code or data, without mode bits. */
uint64_t symbol_address(const struct object *object, const GElf_Sym *symbol, uint64_t value);

#endif
