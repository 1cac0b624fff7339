// SPDX-License-Identifier: GPL-2.0-or-later
/* Values that a return probe takes when its function is called. The provider keeps them. */
#include <string.h>

#include "translator/abi.h"
#include "translator/variables/lowering.h"
#include "translator/variables/variables.h"

bool is_taken_at_entry(struct lowering *lowering, const struct node *node)
{
	const struct scope *scope;
	variable_list own;

	while (node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->kind == NODE_PRETTY ||
	       node->kind == NODE_ADDRESS)
		node = node->kids.items[0];
	if (node->kind != NODE_TARGET)
		return false;
	scope = lowering_scope(lowering);
	if (!scope || !scope->is_return || !lowering->site->entry ||
	    !strcmp(node->text, "$return") || !strcmp(node->text, "$$return"))
		return false;
	own = variables_of(scope);
	if (roles_of_group(node->text))
		return !scope->variables.count || scope->place;
	return !variable_named(&own, node->text + 1);
}

static struct node *slot_operator(struct span span, const char *name, int64_t slot)
{
	struct node *node = node_new(NODE_OPERATOR, span, 1, node_number(span, slot));

	node->text = name;
	return node;
}

/* Equal expressions share a slot. */
static int64_t slot_for(node_list *at_entry, struct node *value)
{
	int64_t slot = (int64_t)at_entry->count;

	vector_each(save, at_entry)
		if (node_equal((*save)->kids.items[1], value))
			return (*save)->kids.items[0]->number;
	vector_push(at_entry, slot_operator(value->span, "@save", slot));
	vector_push(&at_entry->items[slot]->kids, value);
	return slot;
}

struct value lower_at_entry(struct lowering *lowering, struct node *expression, struct span span)
{
	struct lowering at_entry = { .session = lowering->session,
				     .context = lowering->context,
				     .at_entry = lowering->at_entry };
	struct value value = { .span = span }, saved;
	struct node *taken;

	lowering->used_site = true;
	at_entry.site = lowering->site ? lowering->site->entry : NULL;
	if (!at_entry.site || !at_entry.at_entry)
		return value_fail(value, "misplaced-entry",
				  "@entry is valid only in a .return probe");
	value = lower_value(&at_entry, expression);
	taken = value_read(value);
	if (tree_problem(taken))
		return value_of_node(node_invalid(span, tree_problem(taken)));
	taken = slot_operator(span, "@saved", slot_for(lowering->at_entry, taken));
	saved = value_carrying(taken, pointer_type_of(&value));
	saved.name = arena_printf("@entry(%s)", value.name);
	return saved;
}

struct value lower_known_variable(struct lowering *lowering, struct value origin,
				  const struct scope *scope, const struct target_variable *variable)
{
	struct value value = variable_value(origin, lowering->session, scope, variable);

	if (value.problem || variable->provided || variable->die ||
	    variable->role == ROLE_PARAMETER ||
	    !scope->info->abi->result(variable->prototype).is_at_entry)
		return value;

	struct value address = lower_at_entry(lowering, value_address_node(&value), value.span);

	return value_in_memory(value, value.type, value_read(address));
}
