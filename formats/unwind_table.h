/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object's compiled unwind table: one relocation-free block, aligned to 4. It is keyed by file
 * offset, so it is valid at any load address. docs/unwind-tables.md describes the format.
 */
#ifndef SPILE_FORMATS_UNWIND_TABLE_H
#define SPILE_FORMATS_UNWIND_TABLE_H

#include "formats/types.h"

#define SP_UNWIND_MAGIC 0x57555053 /* "SPUW" */
#define SP_UNWIND_VERSION 1

#define SP_UNWIND_BLOCK_SHIFT 8
#define SP_UNWIND_MAX_RULES 65536
#define SP_UNWIND_REGISTERS 33 /* the most on any machine, the pc included */
#define SP_UNWIND_PRESERVED 10 /* the most callee-saved registers, besides sp and fp */

enum sp_unwind_machine {
	SP_UNWIND_X86_64,
	SP_UNWIND_I386,
	SP_UNWIND_AARCH64,
	SP_UNWIND_ARM,
	SP_UNWIND_MACHINES,
};

/* The header. Each part is located by its offset from the start of the header. */
struct sp_unwind_table {
	sp_u32 magic;
	sp_u16 version;
	sp_u16 machine;
	sp_u32 size;	   /* of the whole table */
	sp_u32 code_start; /* the file offset of block 0 */
	sp_u32 block_count, row_count, rule_count, operation_count;
	sp_u32 rules;	   /* struct sp_unwind_rule[rule_count] */
	sp_u32 operations; /* struct sp_unwind_operation[operation_count] */
	sp_u32 index;	   /* sp_u32[block_count + 1]: the first row in or after each block */
	sp_u32 row_rules;  /* sp_u16[row_count]: each row's rule */
	sp_u32 row_starts; /* sp_u8[row_count]: where in its block each row starts */
	sp_u32 described;  /* how many bytes of code the object's own unwind data covers */
};

enum sp_unwind_rule_kind {
	SP_RULE_NONE,	       /* nothing is known about the code; always rule 0 */
	SP_RULE_FROM_SP,       /* CFA = sp + offset, and the slots apply */
	SP_RULE_FROM_FP,       /* CFA = fp + offset, and the slots apply */
	SP_RULE_PROGRAM,       /* the program at operations[offset] recovers the caller */
	SP_RULE_SIGNAL,	       /* the same, and the caller was interrupted rather than calling */
	SP_RULE_OUTERMOST,     /* there is no caller */
	SP_RULE_FRAME_POINTER, /* no unwind data, but the code keeps a frame pointer */
	SP_RULE_STACK_SWITCH,  /* the same, and that pointer may lead to another stack */
	SP_RULE_UNUSABLE,      /* the unwind data is corrupt, or does not fit this format */
	SP_RULE_CANNOT_UNWIND, /* the unwind data says "cannot unwind" */
	SP_RULE_KINDS,
};

/* A slot says where a register is saved, in words from the CFA; 0 if it is unchanged. */
struct sp_unwind_rule {
	int offset;
	sp_u16 saved; /* bit N: slots[N] is not 0 */
	sp_u8 kind;
	sp_u8 holds_at_calls_only; /* a prologue or an epilogue may differ */
	signed char return_slot, fp_slot;
	signed char slots[SP_UNWIND_PRESERVED]; /* of sp_unwind_architecture.preserved */
};

/*
 * A program is a CFA clause, clauses for the registers that change, and SP_OP_END. A clause's
 * operand counts the operations that follow it: an expression for a DWARF-like stack machine.
 */
enum sp_unwind_opcode {
	SP_OP_END,
	SP_OP_CLAUSE_CFA,
	SP_OP_CLAUSE_SAVED_AT, /* the expression gives the address of the caller's `reg` */
	SP_OP_CLAUSE_VALUE,    /* it gives the value */

	SP_OP_CONSTANT, /* pushes the operand */
	SP_OP_REGISTER, /* pushes `reg` plus the operand */
	SP_OP_CFA,	/* pushes the CFA plus the operand */
	SP_OP_PICK,	/* pushes the entry that lies `operand` below the top */
	SP_OP_DROP,
	SP_OP_SWAP,
	SP_OP_ROTATE,
	SP_OP_JUMP,    /* to the clause's operation number `operand` */
	SP_OP_JUMP_IF, /* pops, and jumps unless that was 0 */
	SP_OP_LOAD,    /* replaces an address by the `operand` bytes there */
	SP_OP_ABSOLUTE,
	SP_OP_NEGATE,
	SP_OP_NOT,

	SP_OP_ADD, /* the rest replace two entries by one */
	SP_OP_SUBTRACT,
	SP_OP_MULTIPLY,
	SP_OP_DIVIDE,
	SP_OP_MODULO,
	SP_OP_AND,
	SP_OP_OR,
	SP_OP_XOR,
	SP_OP_SHIFT_LEFT,
	SP_OP_SHIFT_RIGHT,
	SP_OP_SHIFT_RIGHT_SIGNED,
	SP_OP_EQUAL,
	SP_OP_NOT_EQUAL,
	SP_OP_LESS,
	SP_OP_LESS_OR_EQUAL,
	SP_OP_GREATER,
	SP_OP_GREATER_OR_EQUAL,
	SP_OPCODES,
};

struct sp_unwind_operation {
	sp_u16 code;
	sp_u16 reg;
	int operand;
};

#define SP_UNWIND_PART(table, part) ((const void *)((const char *)(table) + (table)->part))

/*
 * Returns NULL if the `size` bytes are a table that is safe to use, else what is wrong with them.
 * Takes linear time. All other functions assume that their table has passed this check.
 */
const char *sp_unwind_table_check(const void *bytes, sp_size size);

/* The rule that applies at a file offset. Never NULL. */
const struct sp_unwind_rule *sp_unwind_table_find(const struct sp_unwind_table *table,
						  sp_u64 offset);

#endif
