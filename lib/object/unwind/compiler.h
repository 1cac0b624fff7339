/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The unwind table compiler. Each source of unwind information yields a list of rows. The lists are
 * merged in order of priority: each only fills the gaps that earlier ones have left.
 */
#ifndef SPILE_OBJECT_UNWIND_COMPILER_H
#define SPILE_OBJECT_UNWIND_COMPILER_H

#include "lib/object/machine.h"

#define MAX_PROGRAM_LENGTH 256

struct rule_program {
	struct sp_unwind_operation operations[MAX_PROGRAM_LENGTH];
	size_t length; /* above the maximum if it has overflowed */
	size_t clause; /* where the last one starts */
};

struct compiler {
	struct object *object;
	const struct machine *descriptor;
	enum sp_unwind_machine machine;
	const struct sp_unwind_architecture *architecture;
	VECTOR(struct sp_unwind_rule) rules;
	VECTOR(struct sp_unwind_operation) operations;
	struct htab *rule_numbers;
	row_list functions; /* the range of each FDE in .eh_frame */
};

/* Rules, in rules.c. Equal rules share a number. On overflow, the result is SP_RULE_UNUSABLE. */
void rules_begin(struct compiler *compiler);
void rules_end(struct compiler *compiler);
uint32_t rule_number(struct compiler *compiler, const struct sp_unwind_rule *rule);
uint32_t rule_of_kind(struct compiler *compiler, enum sp_unwind_rule_kind kind);
uint32_t rule_of_program(struct compiler *compiler, enum sp_unwind_rule_kind kind,
			 struct rule_program *program);

void program_begin_clause(struct rule_program *program, enum sp_unwind_opcode code, unsigned reg);
void program_add(struct rule_program *program, enum sp_unwind_opcode code, unsigned reg,
		 int operand);

/* A frame whose CFA is `size` bytes above the register `base`. */
struct frame_layout {
	unsigned base;
	int size;
	/*
	 * Where each register is saved, in bytes from the CFA; 0 if it is unchanged. For the pc, 0
	 * means that it is in the link register.
	 */
	int saved_at[SP_UNWIND_REGISTERS];
	/* In a realigned frame, the offsets of the registers in this mask count from `anchor`. */
	uint64_t anchored;
	unsigned anchor;
	bool loads_cfa; /* the CFA is not that address, but the word stored there */
	uint64_t lost;	/* bit N: the caller's register N cannot be recovered */
	bool is_signal, holds_at_calls_only;
	bool follows_clone; /* x86: if ax is 0, this is a new thread and has no caller */
};

/* Bit N is set if a call preserves register N. This includes fp, but not sp. */
static inline uint32_t callee_saved_mask(const struct sp_unwind_architecture *architecture)
{
	uint32_t mask = 1U << architecture->fp;

	for (unsigned i = 0; i < architecture->preserved_count; i++)
		mask |= 1U << architecture->preserved[i];
	return mask;
}

/* In frame_layout.c. */
uint32_t rule_of_layout(struct compiler *compiler, struct frame_layout layout);
/* For code that has pushed `size` bytes since it was called, and saves no register. */
uint32_t rule_of_frame_size(struct compiler *compiler, int size);
/* The rule's slot for a register, which this marks as used; NULL if there is no such slot. */
signed char *rule_slot(const struct sp_unwind_architecture *architecture,
		       struct sp_unwind_rule *rule, unsigned number);

/* Rows, in rows.c. A new row is clipped so that it starts at or after the end of the list. */
void rows_add(row_list *rows, uint64_t start, uint64_t end, uint32_t rule);
/* Fills the gaps of `rows` from `fallback`, which it frees. */
void rows_fill(row_list *rows, row_list fallback);
/* The row that covers an offset, or NULL. */
const struct row *rows_find(const row_list *rows, uint64_t offset);
struct sp_unwind_table *rows_to_table(const struct compiler *compiler, const row_list *rows);

/* The sources. Each returns an empty list if the object has no such data. */
row_list rows_from_go(struct compiler *compiler);
row_list rows_from_eh_frame(struct compiler *compiler);
row_list rows_from_debug_frame(struct compiler *compiler);
row_list rows_from_plt(struct compiler *compiler);
/* `described` is the number of bytes that the object's own unwind data covers. */
row_list rows_from_gaps(struct compiler *compiler, const row_list *known, uint64_t described);

/* In go_rules.c: adds a row for each of a Go function's frame sizes. */
struct go_function;
typedef uint32_t go_rule_chooser(void *context, const struct go_function *function, int size);
void add_go_rows(struct compiler *compiler, row_list *rows, struct go_function function,
		 go_rule_chooser *choose, void *context);

/* The rule for one of libdw's frames, in dwarf_rule.c. */
uint32_t rule_of_frame(struct compiler *compiler, Dwarf_Frame *source);

#endif
