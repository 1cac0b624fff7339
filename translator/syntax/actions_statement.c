// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds blocks and foreach loops for the grammar. */
#include "translator/syntax/actions.h"
#include "translator/syntax/operators.h"

struct node *append_statement(struct node *block, struct node *statement)
{
	if (statement->kind != NODE_BLOCK || statement->kids.count)
		vector_push(&block->kids, statement);
	return block;
}

static void sort_by(struct node *loop, struct span span, struct foreach_order order)
{
	if (!order.direction)
		return;
	if (loop->order)
		refuse_syntax("foreach-order", span, "this loop is already sorted",
			      "put '+' or '-' after one key, or after the array");
	loop->order = arena_copy(&order, sizeof(order));
}

static struct node *take_direction(struct node *loop, struct node *name, unsigned int column)
{
	sort_by(loop, name->span,
		(struct foreach_order){ .direction = (int)name->number, .column = column });
	name->number = 0;
	return name;
}

struct node *loop_add_key(struct node *loop, struct node *name)
{
	if (!loop)
		loop = node_new(NODE_FOREACH, name->span, FOREACH_KEYS, NULL, NULL, NULL, NULL);
	vector_push(&loop->kids, take_direction(loop, name, loop->kids.count - FOREACH_KEYS + 1));
	return loop;
}

struct node *loop_bind_value(struct node *loop, struct node *name)
{
	loop->kids.items[FOREACH_VALUE] = take_direction(loop, name, 0);
	return loop;
}

struct node *loop_over(struct node *loop, struct node *base, const struct token *aggregate,
		       int direction)
{
	struct foreach_order order = { .direction = direction };

	if (aggregate) {
		order.aggregate = token_text(aggregate);
		if (!direction || !is_sorting_operator(order.aggregate))
			refuse_syntax(
				"foreach-order", aggregate->span, "this is no order to sort in",
				"write @count, @sum, @min, @max, @avg or @variance, then '+' or '-'");
	}
	sort_by(loop, base->span, order);
	loop->kids.items[FOREACH_BASE] = base;
	return loop;
}

struct node *finish_foreach(const struct token *keyword, struct node *loop, struct node *limit,
			    struct node *body)
{
	loop->span = keyword->span;
	loop->kids.items[FOREACH_LIMIT] = limit;
	loop->kids.items[FOREACH_BODY] = body;
	return loop;
}
