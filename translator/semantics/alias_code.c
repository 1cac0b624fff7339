// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/semantics/alias_code.h"

#include "translator/semantics/scopes.h"
#include "translator/semantics/tree.h"

static bool writes_to(const struct node *tree, const struct node *variable)
{
	if (!tree)
		return false;
	if (tree->kind == NODE_ASSIGN || tree->kind == NODE_DELETE || is_increment(tree)) {
		const struct node *target = kid(tree, 0);

		while (target->kind == NODE_INDEX || target->kind == NODE_MEMBER)
			target = kid(target, 0);
		if (node_equal(target, variable))
			return true;
	}
	vector_each(each, &tree->kids)
		if (writes_to(*each, variable))
			return true;
	return false;
}

/* Whether each of its kids is sure to be run, in their order. */
static bool is_straight(const struct node *node)
{
	return node->kind == NODE_BLOCK || (!node_is_statement(node) && !is_short_circuit(node) &&
					    node->kind != NODE_CONDITIONAL);
}

/* Whether `tree` may read the value that `variable` starts with. */
static bool reads_first(const struct node *tree, const struct node *variable, bool *is_assigned)
{
	if (!tree || *is_assigned)
		return false;
	if (tree->kind == NODE_ASSIGN && tree->op == OP_NONE &&
	    node_equal(kid(tree, 0), variable)) {
		bool reads = reads_first(kid(tree, 1), variable, is_assigned);

		*is_assigned = true;
		return reads;
	}
	vector_each(each, &tree->kids)
		if (reads_first(*each, variable,
				is_straight(tree) ? is_assigned : &(bool){ false }))
			return true;
	return node_equal(tree, variable);
}

static struct node *settle_offer(struct program *program, const struct node *offer,
				 const struct node *body)
{
	struct node *variable = kid(offer, 0);

	if (find_script_global(program, variable->text, variable->span) ||
	    !reads_first(body, variable, &(bool){ false }))
		return node_new(NODE_BLOCK, offer->span, 0);
	return node_new(NODE_ASSIGN, offer->span, 2, variable, kid(offer, 1));
}

static void settle(struct program *program, struct node **tree, const struct node *body)
{
	if (node_is_operator(*tree, "@probewrite")) {
		*tree = node_number((*tree)->span, writes_to(body, kid(*tree, 0)));
		return;
	}
	vector_each(each, &(*tree)->kids) {
		if (*each && (*tree)->kind == NODE_BLOCK && node_is_operator(*each, "@offer"))
			*each = settle_offer(program, *each, body);
		else if (*each)
			settle(program, each, body);
	}
}

static void add_code(struct program *program, struct node *block, struct node *code,
		     const struct node *body)
{
	if (tree_find(code, NODE_OPERATOR, "@probewrite") ||
	    tree_find(code, NODE_OPERATOR, "@offer")) {
		code = node_clone(code);
		settle(program, &code, body);
	}
	if (code)
		vector_push(&block->kids, code);
}

struct node *wrap_in_alias(struct program *program, struct node *body, const struct probe *alias)
{
	struct node *block = node_new(NODE_BLOCK, body->span, 0);

	add_code(program, block, alias->body, body);
	vector_push(&block->kids, body);
	add_code(program, block, alias->epilogue, body);
	return block;
}
