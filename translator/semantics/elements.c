// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/semantics/elements.h"

struct node *name_of_global(struct variable *global)
{
	struct node *name = node_name(global->span, global->name);

	name->meaning = global;
	return name;
}

struct node *key_name(const struct variable *global, size_t index)
{
	return node_name(global->span, arena_printf("__key%zu", index));
}

struct node *element_of(struct variable *global)
{
	struct node *element;

	if (!global->arity)
		return name_of_global(global);
	element = node_new(NODE_INDEX, global->span, 1, name_of_global(global));
	for (size_t i = 0; i < global->arity; i++)
		vector_push(&element->kids, key_name(global, i));
	return element;
}

struct node *extract_from(struct variable *global, const char *extractor)
{
	struct node *node = node_new(NODE_OPERATOR, global->span, 1, element_of(global));

	node->text = extractor;
	return node;
}

struct node *loop_over_elements(struct variable *global, struct node *body)
{
	static const struct foreach_order unsorted = { 0 };
	struct node *loop = node_new(NODE_FOREACH, global->span, FOREACH_KEYS, NULL,
				     name_of_global(global), NULL, body);

	loop->order = &unsorted;
	for (size_t i = 0; i < global->arity; i++)
		vector_push(&loop->kids, key_name(global, i));
	return loop;
}
