// SPDX-License-Identifier: GPL-2.0-or-later
/* Searching trees, and comparing them by what they do. */
#include "translator/semantics/tree.h"

#include <string.h>

#include <libiberty/hashtab.h>

#include "translator/semantics/builtins.h"
#include "translator/semantics/program.h"

struct tree_entry {
	const struct node *tree;
	void *value;
	struct tree_entry *next;
};

struct node *named_by(struct node *node)
{
	if (node->kind == NODE_INDEX)
		node = kid(node, 0);
	return node->kind == NODE_NAME ? node : NULL;
}

const struct node *tree_find(const struct node *tree, enum node_kind kind, const char *text)
{
	if (!tree || (tree->kind == kind && (!text || !strcmp(tree->text, text))))
		return tree;
	vector_each(each, &tree->kids) {
		const struct node *found = tree_find(*each, kind, text);

		if (found)
			return found;
	}
	return NULL;
}

bool is_variable_literal(const struct node *parent, size_t index)
{
	const struct print_form *form = print_form_of(parent);

	if (!kid(parent, index) || !is_literal(kid(parent, index)) || parent->kind == NODE_OPERATOR)
		return false;
	if (is_match(parent))
		return index == 0;
	return !form || index >= first_printed(form);
}

static hashval_t hash_tree(const struct tree_table *table, const struct node *node, hashval_t hash)
{
	int64_t fields[] = { node->kind, node->op, node->number };

	hash = iterative_hash(fields, sizeof(fields), hash);
	if (node->text)
		hash = iterative_hash(node->text, strlen(node->text), hash);
	if (node->kind == NODE_CALL)
		hash = iterative_hash(&node->meaning, sizeof(node->meaning), hash);
	for (size_t i = 0; i < node->kids.count; i++)
		if (kid(node, i) && !(table->ignores_literals && is_variable_literal(node, i)))
			hash = hash_tree(table, kid(node, i), hash);
	return hash;
}

static const char *optional_text(const char *text)
{
	return text ? text : "";
}

/* Locals are known by name, since each routine has its own. */
static const void *shared_meaning(const struct node *node)
{
	const struct variable *variable = node->meaning;

	if (node->kind == NODE_NAME && variable && !variable->global)
		return NULL;
	return node->meaning;
}

static bool same_tree(const struct tree_table *table, const struct node *left,
		      const struct node *right)
{
	if (!left || !right)
		return left == right;
	if (left->kind != right->kind || left->op != right->op || left->number != right->number ||
	    left->type != right->type || left->kids.count != right->kids.count ||
	    strcmp(optional_text(left->text), optional_text(right->text)) != 0 ||
	    shared_meaning(left) != shared_meaning(right) || !same_order(left->order, right->order))
		return false;
	for (size_t i = 0; i < left->kids.count; i++) {
		if (table->ignores_literals && is_variable_literal(left, i) && kid(right, i) &&
		    kid(left, i)->kind == kid(right, i)->kind)
			continue;
		if (!same_tree(table, kid(left, i), kid(right, i)))
			return false;
	}
	return true;
}

void *tree_table_intern(struct tree_table *table, const void *group, const struct node *tree,
			void *value)
{
	const char *key = arena_printf("%p %x", group, hash_tree(table, tree, 0));
	struct tree_entry added = { tree, value, name_table_get(&table->buckets, key) };

	for (const struct tree_entry *entry = added.next; entry; entry = entry->next)
		if (same_tree(table, entry->tree, tree))
			return entry->value;
	name_table_put(&table->buckets, key, arena_copy(&added, sizeof(added)));
	return value;
}
