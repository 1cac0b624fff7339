/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Questions about trees, and a table that finds a tree's equal. */
#ifndef SPILE_SEMANTICS_TREE_H
#define SPILE_SEMANTICS_TREE_H

#include "lib/util/name_table.h"
#include "translator/syntax/operators.h"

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
