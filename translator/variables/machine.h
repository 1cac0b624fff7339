/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stack machine that evaluates DWARF expressions. Its operands are script expressions. */
#ifndef SPILE_VARIABLES_MACHINE_H
#define SPILE_VARIABLES_MACHINE_H

#include "translator/variables/location.h"

#define STACK_DEPTH 32

struct operand {
	struct node *node;	  /* a floating-point number is its bits, at its own size */
	const struct ctype *type; /* NULL for DWARF's generic type, a word */
};

/* What all paths through one expression share. */
struct evaluation {
	struct value *value;
	struct debuginfo *info;
	const struct frame *frame; /* NULL for a global */
	bool may_ask_caller;	   /* for entry values */
	int steps, copies;
	const char *failure; /* see struct piece */
};

/* One path through an expression. */
struct machine {
	struct evaluation *evaluation;
	struct expression expression;
	struct operand stack[STACK_DEPTH];
	size_t depth;
	bool failed;
};

static inline struct span span_of(const struct machine *machine)
{
	return machine->evaluation->value->span;
}

/* Stops at something that has a meaning which cannot be evaluated. `what` is a noun. */
void machine_refuse(struct machine *machine, const char *what);

/* Pushing NULL stops the machine. */
void machine_push(struct machine *machine, struct node *node, const struct ctype *type);
struct operand machine_pop(struct machine *machine);

unsigned int machine_width(const struct machine *machine, const struct ctype *type); /* in bits */
/* Bits above an integer's width may be anything until it is extended. */
struct node *machine_extend(struct machine *machine, struct operand operand, bool is_signed);

/* False if it is no arithmetic, logical or comparing operation. */
bool machine_calculate(struct machine *machine, const Dwarf_Op *operation);
void machine_convert(struct machine *machine, const struct ctype *type);

/* expression.c: evaluates the operations from `from` up to `end`, which describe one piece. */
struct piece machine_run(struct machine *machine, size_t from, size_t end);

#endif
