/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The unwind table compiler. Each source of knowledge about an object's code yields a list of
 * rows; a list from a lesser source only fills the gaps that the better ones have left.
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
};

/* Rules, in rules.c. Equal ones get one number; when numbers run out, that of "unusable". */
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
	/* In bytes from the CFA; 0 if it is unchanged. For the pc, 0 means the link register. */
	int places[SP_UNWIND_REGISTERS];
	bool is_signal, holds_at_calls_only;
};

/* In frame_layout.c. */
uint32_t rule_of_layout(struct compiler *compiler, struct frame_layout layout);
/* For code that has taken `size` bytes of stack since it was called, and saves nothing. */
uint32_t rule_of_frame_size(struct compiler *compiler, int size);
/* Where the rule keeps a register's slot, which is then counted as set; NULL if it has none. */
signed char *rule_slot(const struct sp_unwind_architecture *architecture,
		       struct sp_unwind_rule *rule, unsigned number);

/* Rows, in rows.c. What lies before the end of the list is dropped from a new row. */
void rows_add(row_list *rows, uint64_t start, uint64_t end, uint32_t rule);
/* Fills the gaps of `rows` from `lesser`, which it frees. */
void rows_fill(row_list *rows, row_list *lesser);
struct sp_unwind_table *rows_to_table(const struct compiler *compiler, const row_list *rows);

/* The sources. Each returns an empty list if the object has no such data. */
row_list rows_from_go(struct compiler *compiler);
row_list rows_from_eh_frame(struct compiler *compiler);
row_list rows_from_debug_frame(struct compiler *compiler);
row_list rows_from_plt(struct compiler *compiler);
row_list rows_from_bare_code(struct compiler *compiler, const row_list *known);

/* The rule for one of libdw's frames, in dwarf_rule.c. */
uint32_t rule_of_frame(struct compiler *compiler, Dwarf_Frame *source);

#endif
