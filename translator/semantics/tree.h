/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Questions about trees, and a table that finds a tree's equal. */
#ifndef SPILE_SEMANTICS_TREE_H
#define SPILE_SEMANTICS_TREE_H

#include "lib/util/name_table.h"
#include "translator/syntax/operators.h"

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

/* The name in "x" or "x[...]", or NULL. */
struct node *named_by(struct node *node);

/* The first node of a kind, with that text unless `text` is NULL. Or NULL. */
const struct node *tree_find(const struct node *tree, enum node_kind kind, const char *text);

struct tree_table {
	struct name_table buckets;
	bool ignores_literals; /* those that is_variable_literal() accepts */
};

/* Whether the kid is a literal that need not be known before the script runs. */
bool is_variable_literal(const struct node *parent, size_t index);

/* The value that came with an equal tree of the same `group`; else adds and returns `value`. */
void *tree_table_intern(struct tree_table *table, const void *group, const struct node *tree,
			void *value);

#endif
