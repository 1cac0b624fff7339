// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks a body in the order of execution, lowering it and propagating pointer types. */
#include <string.h>

#include "translator/syntax/operators.h"
#include "translator/variables/lowering.h"

bool depends_on_site(const struct node *body)
{
	if (!body)
		return false;
	if (body->kind == NODE_TARGET || node_is_operator(body, "@entry") ||
	    node_is_operator(body, "@errno"))
		return true;
	/* With no module named, these look in the one that is probed. */
	if (((node_is_operator(body, "@cast") || node_is_operator(body, "@enumname")) &&
	     body->kids.count == 2) ||
	    ((node_is_operator(body, "@var") || node_is_operator(body, "@enum")) &&
	     body->kids.count == 1))
		return true;
	vector_each(kid, &body->kids)
		if (depends_on_site(*kid))
			return true;
	return false;
}

struct value lowering_origin(const struct lowering *lowering, const struct node *node,
			     const char *name)
{
	const struct scope *scope = lowering->site ? lowering->site->scope : NULL;

	return (struct value){ .span = node->span,
			       .probed = scope && scope->place ? scope->info : NULL,
			       .name = name,
			       .ignores_faults = lowering->session->options.skip_bad_variables };
}

const struct scope *lowering_scope(struct lowering *lowering)
{
	lowering->used_site = true;
	return lowering->site ? lowering->site->scope : NULL;
}

struct node *lowering_pin(struct lowering *lowering, struct value *value)
{
	struct node *address = value->type ? value_address_node(value) : NULL, *temporary;
	struct value pinned;

	if (!address)
		return NULL;
	temporary = node_name(value->span, arena_printf("__target%u", ++lowering->temporaries));
	pinned = value_in_memory(*value, value->type, temporary);
	value->pieces = pinned.pieces;
	value->bit_offset %= 8;
	return node_new(NODE_ASSIGN, value->span, 2, node_clone(temporary), address);
}

static struct node *read_value(const struct lowering *lowering, struct value value)
{
	struct node *node = value_read(value);

	if (node->kind != NODE_INVALID || !lowering->skips_bad_variables)
		return node;
	if (node->span.source && !node->span.source->is_library)
		diagnostic_report(
			diagnostic_new(WARNING, "bad-variable", node->span,
				       "Bad $context variable being substituted with literal 0"));
	return node_number(node->span, 0);
}

/* Lowers an expression whose result the script uses, and gives what that points to. */
static struct pointer_type lower_operand(struct lowering *lowering, struct node **node)
{
	struct value value = lower_value(lowering, *node);

	*node = read_value(lowering, value);
	return pointer_type_of(&value);
}

void lower_in_place(struct lowering *lowering, struct node **node)
{
	if (*node)
		lower_operand(lowering, node);
}

static void lower_kids(struct lowering *lowering, struct node *node, size_t first)
{
	for (size_t i = first; i < node->kids.count; i++)
		lower_in_place(lowering, &node->kids.items[i]);
}

/* Errors are shown at the step that fails. */
static struct value lower_base(struct lowering *lowering, struct node *step)
{
	struct value base = lower_value(lowering, step->kids.items[0]);

	base.span = step->span;
	base.ignores_faults = lowering->session->options.skip_bad_variables;
	if (base.type || base.problem)
		return base;
	/* A number may have no type because of an earlier problem. */
	base.problem = base.untyped_because;
	return base;
}

/* The name under which a script variable, or any element of an array, has a pointer type; or NULL.
 */
static const char *script_variable(const struct lowering *lowering, const struct node *node)
{
	const struct node *base = node->kind == NODE_INDEX ? node->kids.items[0] : NULL;
	struct pointer_type pointer;

	if (node->kind == NODE_NAME)
		return node->text;
	if (!base || base->kind != NODE_NAME)
		return NULL;
	pointer = pointer_type_of_variable(lowering, base->text);
	return pointer.type || pointer.problem ? NULL : arena_printf("%s[]", base->text);
}

static struct value lower_index(struct lowering *lowering, struct node *node)
{
	const char *elements = script_variable(lowering, node);
	struct value base;

	if (elements || is_histogram(node->kids.items[0])) {
		lower_kids(lowering, node, elements ? 1 : 0);
		return elements ? value_carrying(node, pointer_type_of_variable(lowering, elements))
				: value_of_node(node);
	}
	base = lower_base(lowering, node);
	if (node->kids.count != 2 || node->kids.items[1]->kind == NODE_WILDCARD)
		return value_fail(base, "not-an-array", "%s takes exactly one index", base.name);
	lower_kids(lowering, node, 1);
	return value_element(base, node->kids.items[1]);
}

static struct value lower_pretty(struct lowering *lowering, struct node *node)
{
	const struct node *operand = node->kids.items[0];
	struct node *text;

	if (operand->kind == NODE_TARGET && roles_of_group(operand->text))
		return value_of_node(pretty_group(lowering, operand, (int)node->number));
	text = pretty_value(lowering, lower_base(lowering, node), (int)node->number);
	if (text->kind == NODE_INVALID && lowering->skips_bad_variables)
		text = node_string(node->span, "?");
	return value_of_node(text);
}

static bool may_be_in_target(const struct node *node)
{
	return node->kind == NODE_TARGET || node->kind == NODE_MEMBER || node->kind == NODE_INDEX ||
	       node->kind == NODE_PRETTY || node->kind == NODE_ADDRESS ||
	       node->kind == NODE_OPERATOR;
}

static struct value lower_assignment(struct lowering *lowering, struct node *node)
{
	struct node *target = node->kids.items[0];
	const char *variable = script_variable(lowering, target);
	struct pointer_type inferred;

	if (!variable && may_be_in_target(target) &&
	    !(target->kind == NODE_INDEX && is_histogram(target->kids.items[0])))
		return value_of_node(
			lower_target_assignment(lowering, node, lower_value(lowering, target)));
	lower_kids(lowering, target, target->kind == NODE_INDEX);
	if (node->kind != NODE_ASSIGN)
		return value_of_node(node);
	inferred = lower_operand(lowering, &node->kids.items[1]);
	if (!variable || node->op != OP_NONE)
		return value_of_node(node);
	assign_pointer_type(lowering, variable, inferred, node->span);
	return value_carrying(node, inferred);
}

/* 1 or 0 if a lowered condition made of @defined, "!", "&&" and "||" is settled; else -1. */
static int truth_of(const struct node *node)
{
	int left, right, decisive = node->op == OP_OR;

	if (node->kind == NODE_NUMBER)
		return node->number != 0;
	if (node->kind == NODE_UNARY && node->op == OP_NOT) {
		left = truth_of(node->kids.items[0]);
		return left < 0 ? left : !left;
	}
	if (node->kind != NODE_BINARY || (node->op != OP_AND && node->op != OP_OR))
		return -1;
	left = truth_of(node->kids.items[0]);
	right = truth_of(node->kids.items[1]);
	return left == !decisive ? right : left;
}

/* An "if" or a "?:". Each branch starts from the same bindings, and a dead one leaves none. */
static struct value lower_branches(struct lowering *lowering, struct node *node)
{
	struct node **kids = node->kids.items;
	bool tests_definition = node_is_operator(kids[0], "@defined");
	struct pointer_type inferred[2] = { 0 }, result = lowering->result;
	const struct pointer_binding *common, *after[2];
	int truth;

	lower_in_place(lowering, &kids[0]);
	truth = truth_of(kids[0]);
	/* What is chosen may be a whole structure, which a later step goes into. */
	if (tests_definition && node->kind == NODE_CONDITIONAL)
		return lower_value(lowering, kids[truth ? 1 : 2]);
	common = lowering->bindings;
	for (int i = 0; i < 2; i++) {
		lowering->bindings = common;
		if (kids[1 + i])
			inferred[i] = lower_operand(lowering, &kids[1 + i]);
		if (truth == i)
			lowering->result = result;
		result = lowering->result;
		after[i] = lowering->bindings;
	}
	if (truth >= 0) {
		lowering->bindings = after[!truth];
		return value_carrying(node, inferred[!truth]);
	}
	join_paths(lowering, common, after[0], node->span);
	return value_carrying(node, pointer_type_of_either(inferred[0], inferred[1], node->span));
}

/* "$pointer.member" is a concatenation, and never one that is meant. */
static struct value lower_concatenation(struct lowering *lowering, struct node *node)
{
	struct value left = lower_value(lowering, node->kids.items[0]);
	const struct node *right = node->kids.items[1];

	if (left.type && !left.problem && right->kind == NODE_NAME &&
	    !value_member(left, right->text).problem) {
		left.span = node->span;
		left = value_fail(left, "dot-member", "'.' joins strings, and %s is no string",
				  left.name);
		diagnostic_hint(left.problem, "write %s->%s, for structures as well as pointers",
				left.name, right->text);
		return left;
	}
	node->kids.items[0] = read_value(lowering, left);
	lower_kids(lowering, node, 1);
	return value_of_node(node);
}

static void lower_for(struct lowering *lowering, struct node *node)
{
	static const int order[] = { 0, 1, 3, 2 }; /* the body runs before the step */

	for (size_t i = 0; i < COUNT_OF(order); i++)
		lower_in_place(lowering, &node->kids.items[order[i]]);
}

static struct value lower_operator(struct lowering *lowering, struct node *node)
{
	struct value value;

	if (lower_target_operator(lowering, node, &value))
		return value;
	/* This one asks about a variable without reading it. */
	if (!node_is_operator(node, "@probewrite"))
		lower_kids(lowering, node, 0);
	return value_of_node(node);
}

struct value lower_value(struct lowering *lowering, struct node *node)
{
	if (is_taken_at_entry(lowering, node))
		return lower_at_entry(lowering, node, node->span);
	switch (node->kind) {
	case NODE_NAME:
		return value_carrying(node, pointer_type_of_variable(lowering, node->text));
	case NODE_TARGET:
		return roles_of_group(node->text) ? value_of_node(pretty_group(lowering, node, 0))
						  : lower_variable(lowering, node, node->text + 1);
	case NODE_MEMBER:
		return value_member(lower_base(lowering, node), node->text);
	case NODE_INDEX:
		return lower_index(lowering, node);
	case NODE_ADDRESS:
		return value_address(lower_base(lowering, node));
	case NODE_PRETTY:
		return lower_pretty(lowering, node);
	case NODE_OPERATOR:
		return lower_operator(lowering, node);
	case NODE_ASSIGN:
		return lower_assignment(lowering, node);
	case NODE_IF:
	case NODE_CONDITIONAL:
		return lower_branches(lowering, node);
	case NODE_CALL:
		lower_kids(lowering, node, 0);
		return value_carrying(node, pointer_type_of_call(lowering, node));
	case NODE_RETURN:
		if (node->kids.count && node->kids.items[0])
			lowering->result = pointer_type_of_either(
				lowering->result, lower_operand(lowering, &node->kids.items[0]),
				node->span);
		break;
	case NODE_FOR:
		lower_for(lowering, node);
		break;
	default:
		if (node->kind == NODE_UNARY && is_increment(node))
			return lower_assignment(lowering, node);
		if (node->kind == NODE_BINARY && node->op == OP_CONCATENATE)
			return lower_concatenation(lowering, node);
		lower_kids(lowering, node, 0);
	}
	return value_of_node(node);
}

void lower_target_expressions(struct session *session, struct lowering_context *context,
			      const struct site *site, struct node **body, node_list *at_entry)
{
	struct lowering lowering = { .session = session,
				     .context = context,
				     .site = site,
				     .at_entry = at_entry,
				     .skips_bad_variables = session->options.skip_bad_variables };

	lower_in_place(&lowering, body);
}
