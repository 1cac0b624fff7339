// SPDX-License-Identifier: GPL-2.0-or-later
/* Computes what is constant, and removes the code that can then never run. */
#include <string.h>

#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

#define LONGEST_JOINED 127 /* a longer string may be one that MAXSTRINGLEN truncates */

static bool is_number(const struct node *node)
{
	return node && node->kind == NODE_NUMBER;
}

static bool holds(enum opcode op, int order)
{
	switch (op) {
	case OP_LESS:
		return order < 0;
	case OP_LESS_EQUAL:
		return order <= 0;
	case OP_GREATER:
		return order > 0;
	case OP_GREATER_EQUAL:
		return order >= 0;
	case OP_EQUAL:
		return order == 0;
	default:
		return order != 0;
	}
}

/* False if it must be left to the running script. */
static bool compute(enum opcode op, int64_t left, int64_t right, int64_t *result)
{
	if (is_comparison(op)) {
		*result = holds(op, (left > right) - (left < right));
		return true;
	}
	switch (op) {
	case OP_ADD:
		*result = (int64_t)((uint64_t)left + (uint64_t)right);
		return true;
	case OP_SUBTRACT:
		*result = (int64_t)((uint64_t)left - (uint64_t)right);
		return true;
	case OP_MULTIPLY:
		*result = (int64_t)((uint64_t)left * (uint64_t)right);
		return true;
	case OP_DIVIDE:
		*result = right ? sp_quotient(left, right) : 0;
		return right;
	case OP_MODULO:
		*result = right ? sp_remainder(left, right) : 0;
		return right;
	case OP_SHIFT_LEFT:
		*result = sp_shift_left(left, right);
		return true;
	case OP_SHIFT_RIGHT:
		*result = sp_shift_right(left, right);
		return true;
	case OP_SHIFT_RIGHT_UNSIGNED:
		*result = sp_shift_right_unsigned(left, right);
		return true;
	case OP_BIT_AND:
		*result = left & right;
		return true;
	case OP_BIT_OR:
		*result = left | right;
		return true;
	case OP_BIT_XOR:
		*result = left ^ right;
		return true;
	default:
		return false;
	}
}

/* Whether evaluating it can only yield a value, as far as its syntax tells. */
static bool is_inert(const struct node *node)
{
	if (node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_EMBEDDED ||
	    is_increment(node) || is_match(node))
		return false;
	vector_each(each, &node->kids)
		if (!is_inert(*each))
			return false;
	return true;
}

static struct node *fold_short_circuit(struct node *node)
{
	const struct node *left = kid(node, 0), *right = kid(node, 1);
	bool deciding = node->op == OP_OR;

	if (is_number(left) && (left->number != 0) == deciding)
		return node_number(node->span, deciding);
	if (is_number(left) && is_number(right))
		return node_number(node->span, right->number != 0);
	if (is_number(right) && (right->number != 0) == deciding && is_inert(left))
		return node_number(node->span, deciding);
	return node;
}

/* Whether `number` alone decides the result, as 0 does in a product. */
static bool absorbs(enum opcode op, const struct node *number, bool is_left)
{
	if (!is_number(number))
		return false;
	if (op == OP_BIT_OR)
		return number->number == -1;
	if (op == OP_MODULO)
		return !is_left && number->number == 1;
	if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
		return is_left && !number->number;
	return (op == OP_MULTIPLY || op == OP_BIT_AND) && !number->number;
}

static struct node *fold_binary(struct node *node)
{
	const struct node *left = kid(node, 0), *right = kid(node, 1);
	int64_t result;

	if (is_short_circuit(node))
		return fold_short_circuit(node);
	if (is_number(left) && is_number(right) &&
	    compute(node->op, left->number, right->number, &result))
		return node_number(node->span, result);
	if ((absorbs(node->op, left, true) && is_inert(right)) ||
	    (absorbs(node->op, right, false) && is_inert(left)))
		return node_number(node->span, node->op == OP_BIT_OR ? -1 : 0);
	if (left->kind != NODE_STRING || right->kind != NODE_STRING)
		return node;
	if (node->op == OP_CONCATENATE &&
	    strlen(left->text) + strlen(right->text) <= LONGEST_JOINED)
		return node_string(node->span, arena_printf("%s%s", left->text, right->text));
	if (is_comparison(node->op))
		return node_number(node->span, holds(node->op, strcmp(left->text, right->text)));
	return node;
}

static struct node *fold_unary(struct node *node)
{
	uint64_t value = (uint64_t)kid(node, 0)->number;

	if (!is_number(kid(node, 0)) || is_increment(node))
		return node;
	if (node->op == OP_NEGATE)
		value = 0 - value;
	else if (node->op == OP_NOT)
		value = !value;
	else if (node->op == OP_COMPLEMENT)
		value = ~value;
	return node_number(node->span, (int64_t)value);
}

static struct node *or_nothing(struct node *statement, struct span span)
{
	return statement ? statement : node_new(NODE_BLOCK, span, 0);
}

static struct node *fold_node(struct node *node)
{
	const struct node *condition = kid(node, node->kind == NODE_FOR);

	if (node->kind == NODE_BINARY)
		return fold_binary(node);
	if (node->kind == NODE_UNARY)
		return fold_unary(node);
	if (!is_number(condition))
		return node;
	if (node->kind == NODE_CONDITIONAL || node->kind == NODE_IF)
		return or_nothing(kid(node, condition->number ? 1 : 2), node->span);
	if (node->kind == NODE_WHILE && !condition->number)
		return or_nothing(NULL, node->span);
	if (node->kind == NODE_FOR && !condition->number)
		return or_nothing(kid(node, 0), node->span);
	return node;
}

void fold_constants(struct node **tree)
{
	if (!*tree)
		return;
	vector_each(each, &(*tree)->kids)
		fold_constants(each);
	*tree = fold_node(*tree);
}

/* Returns whether control never passes the statement. */
static bool drop_unreachable(struct node *node)
{
	size_t endings = 0;

	if (!node || !node_is_statement(node))
		return false;
	for (size_t i = 0; i < node->kids.count; i++) {
		if (!drop_unreachable(kid(node, i)))
			continue;
		if (node->kind == NODE_BLOCK) {
			node->kids.count = i + 1;
			return true;
		}
		endings++;
	}
	return node->kind >= NODE_RETURN || (node->kind == NODE_IF && endings == 2);
}

void fold_program(struct program *program)
{
	vector_each(routine, &program->routines) {
		fold_constants(&(*routine)->body);
		drop_unreachable((*routine)->body);
	}
}
