// SPDX-License-Identifier: GPL-2.0-or-later
/* Assignments to the target's variables. */
#include "translator/variables/lowering.h"

/* The assignment stays, so that it is not dropped as having no effect. */
static struct node *refuse(struct node *node, struct diagnostic *problem)
{
	node->kids.items[0] = node_invalid(node->span, problem);
	return node;
}

static struct diagnostic *check_target(const struct lowering *lowering, const struct node *node,
				       struct value target)
{
	const struct scope_variable *provided = target.provided;
	bool is_trusted = lowering->session->options.guru ||
			  (node->span.source && node->span.source->is_trusted);

	target.span = node->span;
	if (target.problem)
		return target.problem;
	if (node->op == OP_ACCUMULATE ||
	    (provided ? !provided->setter
		      : !target.type || target.is_script_value || target.is_cast))
		return value_fail(target, "not-assignable", "%s cannot be assigned here",
				  target.name)
			.problem;
	if (is_trusted || (provided && provided->anyone_may_assign))
		return NULL;
	return diagnostic_hint(
		value_fail(target, "needs-guru", "assigning to %s needs guru mode", target.name)
			.problem,
		"pass -g; a wrong value can crash the target");
}

static struct node *new_value(const struct node *node, struct value target)
{
	bool counts_up = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;

	if (node->kind == NODE_UNARY)
		return tree_operate(value_read(target), OP_ADD, counts_up ? 1 : -1);
	if (node->op == OP_NONE)
		return node->kids.items[1];
	return node_binary(node->span, node->op, node_clone(value_read(target)),
			   node->kids.items[1]);
}

struct node *lower_target_assignment(struct lowering *lowering, struct node *node,
				     struct value target)
{
	struct node *address = NULL, *store;
	struct diagnostic *problem;

	if (node->kind == NODE_ASSIGN)
		lower_in_place(lowering, &node->kids.items[1]);
	target = value_referent(target);
	if (target.problem && lowering->skips_bad_variables)
		return node->kind == NODE_ASSIGN ? node->kids.items[1] : node_number(node->span, 0);
	problem = check_target(lowering, node, target);
	if (problem)
		return refuse(node, problem);
	target.span = node->span;
	if (node->op != OP_NONE)
		address = lowering_pin(lowering, &target);
	if (target.provided && target.provided->appender && node->op == OP_CONCATENATE)
		return node_call(node->span, target.provided->appender, 1, node->kids.items[1]);
	store = target.provided
			? node_call(node->span, target.provided->setter, 1, new_value(node, target))
			: value_write(target, address, new_value(node, target));
	if (store->kind == NODE_INVALID)
		return refuse(node, store->problem);
	if (!target.provided && (node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT))
		return tree_operate(store, OP_ADD, node->op == OP_POST_INCREMENT ? -1 : 1);
	return store;
}
