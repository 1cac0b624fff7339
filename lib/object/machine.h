/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What reading an object needs to know about its instruction set. */
#ifndef SPILE_OBJECT_MACHINE_H
#define SPILE_OBJECT_MACHINE_H

#include "lib/object/internal.h"
#include "lib/object/plt.h"
#include "runtime/core/unwind/architecture.h"

struct compiler;

/* The file offsets from `start` to `end` have that rule. */
struct row {
	uint32_t start, end, rule;
};

typedef VECTOR(struct row) row_list; /* sorted, and without overlaps */

/* File offsets that no unwind data covers, and the functions that are known to start there. */
struct bare_code {
	uint64_t start, end;
	VECTOR(uint64_t) functions;
};

/* Each function may be NULL, except the first. */
struct machine {
	unsigned int elf_machine, elf_class;
	enum sp_unwind_machine unwind;
	const char *multiarch;	  /* its folder under /usr/lib */
	uint64_t mode_bits;	  /* of a function's address, which are no part of it */
	bool has_mapping_symbols; /* such as "$d", which mark code and data and name nothing */
	int go_interruption_push; /* the bytes in which Go's runtime saves a link register */

	void (*decode_plt)(const struct object *object, plt_pieces *pieces, uint64_t address,
			   const uint8_t *code, size_t size);

	/* Rows that overrule the object's DWARF, and rows that serve where it has none. */
	row_list (*trampoline_rows)(struct compiler *compiler);
	row_list (*native_rows)(struct compiler *compiler, row_list *refusals);
	/* Rows for the C runtime's own code, in the gaps of those that are known. */
	row_list (*runtime_rows)(struct compiler *compiler, const row_list *known);

	/* Adds the rows that are certain from the instructions alone. */
	void (*read_bare_code)(struct compiler *compiler, row_list *rows,
			       const struct bare_code *code);
	/* The distance to the first instruction that sets up a frame pointer, or `size`. */
	size_t (*find_prologue)(const struct compiler *compiler, const uint8_t *code, size_t size);
	/* How many bytes at a function's start run before it can have touched the stack. */
	size_t (*entry_length)(const uint8_t *code, size_t size);
};

extern const struct machine x86_64_machine, i386_machine, aarch64_machine, arm_machine;

/* NULL for one that is none of these. */
const struct machine *machine_of(const struct object *object);

bool is_mapping_symbol(const struct object *object, const char *name);

/* The address of the code or data that a symbol stands for. */
uint64_t symbol_address(const struct object *object, const GElf_Sym *symbol, uint64_t value);

#endif
