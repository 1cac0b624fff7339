// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds the expressions that target variables are lowered to. */
#include "translator/variables/tree.h"

struct node *tree_offset(struct node *address, uint64_t offset)
{
	struct node *last = address;

	if (address->kind == NODE_BINARY && address->op == OP_ADD)
		last = address->kids.items[1];
	if (last->kind != NODE_NUMBER)
		return tree_operate(address, OP_ADD, (int64_t)offset);
	offset += (uint64_t)last->number;
	if (last == address)
		return node_number(address->span, (int64_t)offset);
	return tree_operate(address->kids.items[0], OP_ADD, (int64_t)offset);
}

struct node *tree_operate(struct node *left, enum opcode op, int64_t right)
{
	int64_t identity = op == OP_MULTIPLY ? 1 : op == OP_BIT_AND ? -1 : 0;

	if (right == identity)
		return left;
	return node_binary(left->span, op, left, node_number(left->span, right));
}

struct node *tree_choose(struct node *condition, struct node *then, struct node *otherwise)
{
	return node_new(NODE_CONDITIONAL, condition->span, 3, condition, then, otherwise);
}

static uint64_t low_mask(unsigned int width)
{
	return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

struct node *tree_bits(struct node *value, unsigned int shift, unsigned int width, bool is_signed)
{
	if (!is_signed)
		return tree_operate(tree_operate(value, OP_SHIFT_RIGHT, shift), OP_BIT_AND,
				    (int64_t)low_mask(width));
	return tree_operate(tree_operate(value, OP_SHIFT_LEFT, 64 - shift - width), OP_SHIFT_RIGHT,
			    64 - width);
}

struct node *tree_register(struct span span, int number)
{
	return node_call(span, "__register", 1, node_number(span, number));
}

struct diagnostic *tree_problem(const struct node *node)
{
	if (!node)
		return NULL;
	if (node->kind == NODE_INVALID)
		return node->problem;
	vector_each(kid, &node->kids) {
		struct diagnostic *problem = tree_problem(*kid);

		if (problem)
			return problem;
	}
	return NULL;
}
