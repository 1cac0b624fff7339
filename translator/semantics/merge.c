// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Merges the handlers of one probe that differ only in their literals, which become data of each
 * point. So "probe syscall.* { calls[name]++ }" has one handler and a table of names.
 */
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

static bool are_all_equal(const node_list *nodes)
{
	vector_each(node, nodes)
		if (!node_equal(*node, nodes->items[0]))
			return false;
	return true;
}

/* `twins` holds the same node of each point's own handler; the first is that of `handler`. */
static void hoist_literals(struct routine *handler, const node_list *twins)
{
	const struct node *parent = twins->items[0];

	for (size_t i = 0; i < parent->kids.count; i++) {
		node_list kids = { 0 };

		if (!kid(parent, i))
			continue;
		vector_each(twin, twins)
			vector_push(&kids, kid(*twin, i));
		if (is_variable_literal(parent, i) && !are_all_equal(&kids)) {
			struct column column = { handler->columns.count, kids };

			kid(parent, i)->meaning = arena_copy(&column, sizeof(column));
			vector_push(&handler->columns, kid(parent, i)->meaning);
		}
		hoist_literals(handler, &kids);
	}
}

static struct routine *first_alike(struct tree_table *table, struct routine *handler)
{
	struct span span = handler->body->span;
	struct node *context = node_new(NODE_BLOCK, span, 1, handler->body);

	context->number = handler->context;
	return tree_table_intern(table, handler->probe, context, handler);
}

void merge_handlers(struct program *program)
{
	struct routine **merged_into =
		arena_alloc(program->routines.count * sizeof(struct routine *));
	struct tree_table table = { .ignores_literals = true };
	size_t point_count = 0;

	program->handlers.count = 0;
	vector_each(point, &program->points) {
		struct routine *own = (*point)->handler;

		if (!merged_into[own->index]) {
			merged_into[own->index] = own->probe ? first_alike(&table, own) : own;
			if (merged_into[own->index] == own)
				vector_push(&program->handlers, own);
		}
		vector_push(&merged_into[own->index]->points, *point);
	}
	vector_each(handler, &program->handlers) {
		node_list bodies = { 0 };
		bool is_merged = false;

		vector_each(point, &(*handler)->points) {
			vector_push(&bodies, (*point)->handler->body);
			is_merged |= (*point)->handler != *handler;
			(*point)->handler = *handler;
			(*point)->index = point_count++;
		}
		if (is_merged)
			hoist_literals(*handler, &bodies);
	}
	analyze_calls(program);
}
