/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Kinds of node, the built-in @operators and the print family, and the shapes of their arguments.
 */
#ifndef SPILE_SYNTAX_OPERATORS_H
#define SPILE_SYNTAX_OPERATORS_H

#include "translator/syntax/ast.h"

static inline struct node *kid(const struct node *node, size_t index)
{
	return index < node->kids.count ? node->kids.items[index] : NULL;
}

static inline bool is_literal(const struct node *node)
{
	return node->kind == NODE_NUMBER || node->kind == NODE_STRING;
}

static inline bool is_increment(const struct node *node)
{
	return node->kind == NODE_UNARY && node->op >= OP_PRE_INCREMENT;
}

static inline bool is_match(const struct node *node)
{
	return node->kind == NODE_BINARY && (node->op == OP_MATCH || node->op == OP_NOT_MATCH);
}

static inline bool is_comparison(enum opcode op)
{
	return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

static inline bool is_short_circuit(const struct node *node)
{
	return node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR);
}

static inline bool is_empty_block(const struct node *node)
{
	return node->kind == NODE_BLOCK && !node->kids.count;
}

bool is_operator(const char *name); /* with its "@" */
bool is_guru_operator(const char *name);
bool is_sorting_operator(const char *name);
bool is_histogram(const struct node *node);
bool is_print_function(const char *name);
bool is_print_call(const struct node *node);

struct diagnostic *unknown_operator(struct span span, const char *name);
/* What is wrong with a NODE_OPERATOR, or with a NODE_CALL of the print family; or NULL. */
struct diagnostic *check_arguments(const struct node *node);

#endif
