/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How a provider describes the $variables of a site. Making a scope is cheap: nothing is looked up
 * until a handler asks. Sites may share one. Registers are read from sp_event.regs.
 */
#ifndef SPILE_VARIABLES_SCOPE_H
#define SPILE_VARIABLES_SCOPE_H

#include "translator/debuginfo/code.h"
#include "translator/debuginfo/ctype.h"
#include "translator/syntax/ast.h"

/* A variable that the provider defines. Its value is `value`, `operand` or else `argument`. */
struct scope_variable {
	const char *name; /* without the "$". "return" is $return, and is left out of $$parms */

	/* Either of these, or neither for a long. The text "string" is the script's own string. */
	const struct ctype *type;
	const char *type_text; /* for ctype_find(), such as "struct sk_buff *" */

	unsigned int argument;	  /* an index into sp_event.arguments; truncated to its type */
	const char *operand;	  /* an SDT operand, such as "-4@%edi" */
	const struct node *value; /* an expression, such as a call of a tapset function */

	const char *setter;	/* a tapset function that takes a new value; NULL if read-only */
	const char *appender;	/* one that does ".=", with no limit on the length; or NULL */
	bool anyone_may_assign; /* assignment does not need guru mode */
	bool is_hidden;		/* from -L, $$parms and $$vars */
};

struct scope {
	/* Where @cast and @var look by default, and whose memory is read. NULL is the kernel. */
	struct debuginfo *info;
	const struct code_place *place; /* or NULL */
	uint64_t marker_address; /* or 0. The variables of the code there can be named, too */
	bool is_return;
	VECTOR(struct scope_variable) variables;
};

/* The variables at a place: by DWARF, or else by its BTF prototype and the calling convention. */
struct scope *scope_at(const struct code_place *place);

/* $return. Parameters are taken at site->entry, whose scope is scope_at(function). */
struct scope *scope_at_return(const struct code_place *function);

/* A scope with no variables yet. `info` may be NULL. */
struct scope *scope_new(struct debuginfo *info);

/* A name that starts with "$", such as "$name" for $$name, is always hidden. */
void scope_add(struct scope *scope, struct scope_variable variable);

/* Adds a tracepoint's parameters as sp_event.arguments[0], [1] and so on. */
void scope_add_arguments(struct scope *scope, const struct ctype *prototype);

/* Adds $arg1, $arg2 and so on from the argument text of an SDT note, such as "-4@%edi 8@%rax". */
void scope_add_operands(struct scope *scope, const char *operands);

#endif
