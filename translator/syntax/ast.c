// SPDX-License-Identifier: GPL-2.0-or-later
/* Making, copying and comparing nodes. */
#include "translator/syntax/ast.h"

#include <string.h>

static void push_kids(struct node *node, size_t count, va_list kids)
{
	while (count--)
		vector_push(&node->kids, va_arg(kids, struct node *));
}

struct node *node_new(enum node_kind kind, struct span span, size_t count, ...)
{
	struct node *node = arena_new(struct node);
	va_list kids;

	node->kind = kind;
	node->span = span;
	va_start(kids, count);
	push_kids(node, count, kids);
	va_end(kids);
	return node;
}

struct node *node_number(struct span span, int64_t value)
{
	struct node *node = node_new(NODE_NUMBER, span, 0);

	node->number = value;
	return node;
}

struct node *node_string(struct span span, const char *text)
{
	struct node *node = node_new(NODE_STRING, span, 0);

	node->text = text;
	node->number = (int64_t)strlen(text);
	return node;
}

struct node *node_name(struct span span, const char *name)
{
	struct node *node = node_new(NODE_NAME, span, 0);

	node->text = name;
	return node;
}

struct node *node_binary(struct span span, enum opcode op, struct node *left, struct node *right)
{
	struct node *node = node_new(NODE_BINARY, span, 2, left, right);

	node->op = op;
	return node;
}

struct node *node_call(struct span span, const char *function, size_t count, ...)
{
	struct node *node = node_new(NODE_CALL, span, 0);
	va_list arguments;

	node->text = function;
	va_start(arguments, count);
	push_kids(node, count, arguments);
	va_end(arguments);
	return node;
}

struct node *node_invalid(struct span span, struct diagnostic *problem)
{
	struct node *node = node_new(NODE_INVALID, span, 0);

	node->problem = problem;
	return node;
}

struct node *node_clone(const struct node *node)
{
	if (!node)
		return NULL;

	struct node *copy = arena_copy(node, sizeof(*node));

	copy->kids.items = arena_copy(node->kids.items, node->kids.count * sizeof(struct node *));
	copy->kids.capacity = node->kids.count;
	vector_each(kid, &copy->kids)
		*kid = node_clone(*kid);
	return copy;
}

static bool same_text(const char *left, const char *right)
{
	return left && right ? !strcmp(left, right) : left == right;
}

bool same_order(const struct foreach_order *left, const struct foreach_order *right)
{
	if (!left || !right)
		return left == right;
	return left->direction == right->direction && left->column == right->column &&
	       same_text(left->aggregate, right->aggregate);
}

bool node_equal(const struct node *left, const struct node *right)
{
	if (!left || !right)
		return left == right;
	if (left->kind != right->kind || left->op != right->op || left->number != right->number ||
	    left->kids.count != right->kids.count || left->problem != right->problem ||
	    !same_order(left->order, right->order))
		return false;
	if (left->kind == NODE_STRING ? memcmp(left->text, right->text, left->number) != 0
				      : !same_text(left->text, right->text))
		return false;
	for (size_t i = 0; i < left->kids.count; i++)
		if (!node_equal(left->kids.items[i], right->kids.items[i]))
			return false;
	return true;
}

bool node_is_operator(const struct node *node, const char *name)
{
	return node->kind == NODE_OPERATOR && !strcmp(node->text, name);
}

bool node_is_statement(const struct node *node)
{
	return node->kind >= NODE_BLOCK;
}

int64_t default_priority(const struct source *source)
{
	return source->is_library ? 1 : 0;
}

const char *opcode_text(enum opcode op)
{
	static const char *const texts[] = {
		[OP_NONE] = "",
		[OP_ADD] = "+",
		[OP_SUBTRACT] = "-",
		[OP_MULTIPLY] = "*",
		[OP_DIVIDE] = "/",
		[OP_MODULO] = "%",
		[OP_SHIFT_LEFT] = "<<",
		[OP_SHIFT_RIGHT] = ">>",
		[OP_SHIFT_RIGHT_UNSIGNED] = ">>>",
		[OP_BIT_AND] = "&",
		[OP_BIT_OR] = "|",
		[OP_BIT_XOR] = "^",
		[OP_AND] = "&&",
		[OP_OR] = "||",
		[OP_CONCATENATE] = ".",
		[OP_LESS] = "<",
		[OP_LESS_EQUAL] = "<=",
		[OP_GREATER] = ">",
		[OP_GREATER_EQUAL] = ">=",
		[OP_EQUAL] = "==",
		[OP_NOT_EQUAL] = "!=",
		[OP_MATCH] = "=~",
		[OP_NOT_MATCH] = "!~",
		[OP_ACCUMULATE] = "<<<",
		[OP_PLUS] = "+",
		[OP_NEGATE] = "-",
		[OP_NOT] = "!",
		[OP_COMPLEMENT] = "~",
		[OP_PRE_INCREMENT] = "++",
		[OP_PRE_DECREMENT] = "--",
		[OP_POST_INCREMENT] = "++",
		[OP_POST_DECREMENT] = "--",
	};

	return texts[op];
}
