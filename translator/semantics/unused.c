// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Drops assignments that nothing reads and statements that do nothing, so that neither can cause
 * an error. That is what lets an alias offer variables which exist only on some kernels.
 */
#include <string.h>

#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

/* Code is swept backwards, so one round takes a whole chain. More are for loops and calls. */
#define MOST_ROUNDS 16

struct sweep {
	struct program *program;
	bool has_changed;
	VECTOR(struct diagnostic *) warnings; /* of one routine, last first */
};

static void sweep_statement(struct sweep *sweep, struct node **statement);

static bool has_effect(const struct sweep *sweep, const struct node *node)
{
	return tree_effects(sweep->program, node) & (EFFECT_VISIBLE | EFFECT_WRITES_LOCALS);
}

static void forget_uses(const struct node *node)
{
	if (!node)
		return;
	if (node->kind == NODE_NAME && node->meaning)
		((struct variable *)node->meaning)->reads -= is_read((enum access)node->number);
	vector_each(each, &node->kids)
		forget_uses(*each);
}

static void drop(struct sweep *sweep, struct node **statement)
{
	forget_uses(*statement);
	*statement = node_new(NODE_BLOCK, (*statement)->span, 0);
	sweep->has_changed = true;
}

/* Only the library's assignments to its own globals go: the user's may be printed at the end. */
static bool is_unread_assignment(const struct sweep *sweep, const struct node *node)
{
	const struct variable *variable;
	struct node *target = kid(node, 0);

	if (node->kind != NODE_ASSIGN || !named_by(target) ||
	    is_read((enum access)named_by(target)->number))
		return false;
	variable = named_by(target)->meaning;
	if (variable->reads ||
	    (variable->global && (is_users(variable->span) || is_users(target->span))))
		return false;
	for (size_t i = 1; i < target->kids.count; i++)
		if (has_effect(sweep, kid(target, i)))
			return false;
	return true;
}

static void sweep_expression(struct sweep *sweep, struct node **expression)
{
	while (*expression && is_unread_assignment(sweep, *expression)) {
		struct node *assignment = *expression, *name = named_by(kid(assignment, 0));

		if (is_users(name->span) && strncmp(name->text, "__target", 8) != 0)
			vector_push(
				&sweep->warnings,
				diagnostic_new(WARNING, "unread-variable", name->span,
					       "Eliding assignment to '%s', which is never read",
					       name->text));
		forget_uses(kid(assignment, 0));
		*expression = kid(assignment, 1);
		sweep->has_changed = true;
	}
	for (size_t i = *expression ? (*expression)->kids.count : 0; i > 0; i--)
		sweep_expression(sweep, &(*expression)->kids.items[i - 1]);
}

/* Appends the parts of an expression that still matter when its value does not. */
static void keep_effects(struct sweep *sweep, struct node *node, node_list *kept)
{
	if (!has_effect(sweep, node)) {
		forget_uses(node);
	} else if (node->kind == NODE_ASSIGN || node->kind == NODE_CONDITIONAL ||
		   is_increment(node) || is_short_circuit(node) ||
		   (own_effects(sweep->program, node) & EFFECT_VISIBLE)) {
		vector_push(kept, node);
	} else {
		vector_each(each, &node->kids)
			keep_effects(sweep, *each, kept);
	}
}

static void discard_value(struct sweep *sweep, struct node **expression)
{
	node_list kept = { 0 };

	keep_effects(sweep, *expression, &kept);
	if (kept.count == 1 && kept.items[0] == *expression)
		return;
	*expression = node_new(NODE_BLOCK, (*expression)->span, 0);
	(*expression)->kids = kept;
	sweep->has_changed = true;
}

static void sweep_expression_statement(struct sweep *sweep, struct node **statement)
{
	if (is_users((*statement)->span) && !has_effect(sweep, *statement))
		vector_push(&sweep->warnings,
			    diagnostic_new(WARNING, "no-effect", (*statement)->span,
					   "Eliding side-effect-free expression"));
	sweep_expression(sweep, statement);
	discard_value(sweep, statement);
}

static void sweep_block(struct sweep *sweep, struct node *block)
{
	size_t kept = 0;

	for (size_t i = block->kids.count; i > 0; i--)
		sweep_statement(sweep, &block->kids.items[i - 1]);
	vector_each(each, &block->kids)
		if (!is_empty_block(*each))
			block->kids.items[kept++] = *each;
	block->kids.count = kept;
}

static void sweep_if(struct sweep *sweep, struct node **statement)
{
	struct node **kids = (*statement)->kids.items;

	if (kid(*statement, 2)) {
		sweep_statement(sweep, &kids[2]);
		if (is_empty_block(kids[2]))
			kids[2] = NULL;
	}
	sweep_statement(sweep, &kids[1]);
	sweep_expression(sweep, &kids[0]);
	if (is_empty_block(kids[1]) && !kid(*statement, 2)) {
		*statement = kids[0];
		discard_value(sweep, statement);
	}
}

/* A foreach with nothing to do still leaves its last key behind. */
static bool is_idle_part(const struct sweep *sweep, const struct node *part)
{
	const struct variable *variable = part ? part->meaning : NULL;

	if (variable && part->kind == NODE_NAME && part->number == ACCESS_WRITE)
		return !variable->global && !variable->reads;
	return !has_effect(sweep, part);
}

static void sweep_loop(struct sweep *sweep, struct node **statement)
{
	node_list *parts = &(*statement)->kids;
	size_t body = (*statement)->kind == NODE_FOREACH ? FOREACH_BODY : parts->count - 1;
	bool is_idle;

	sweep_statement(sweep, &parts->items[body]);
	is_idle = is_empty_block(parts->items[body]);
	for (size_t i = 0; i < parts->count; i++) {
		if (i == body)
			continue;
		sweep_expression(sweep, &parts->items[i]);
		is_idle = is_idle && is_idle_part(sweep, parts->items[i]);
	}
	if (is_idle)
		drop(sweep, statement);
}

static void sweep_statement(struct sweep *sweep, struct node **statement)
{
	struct node *node = *statement;

	switch (node->kind) {
	case NODE_BLOCK:
		sweep_block(sweep, node);
		break;
	case NODE_IF:
		sweep_if(sweep, statement);
		break;
	case NODE_FOR:
	case NODE_WHILE:
	case NODE_FOREACH:
		sweep_loop(sweep, statement);
		break;
	case NODE_TRY:
		sweep_statement(sweep, &node->kids.items[2]);
		sweep_statement(sweep, &node->kids.items[0]);
		if (is_empty_block(kid(node, 0)))
			drop(sweep, statement);
		break;
	default:
		if (node_is_statement(node))
			sweep_expression(sweep, statement);
		else
			sweep_expression_statement(sweep, statement);
	}
}

/* What the return probe no longer reads need not be saved at the function's entry. */
static void sweep_entry(struct sweep *sweep, struct routine *handler)
{
	routine_list readers = reachable_routines(handler);

	vector_each(save, &handler->entry->body->kids) {
		node_list reads = { 0 };

		if (!node_is_operator(*save, "@save") || has_effect(sweep, kid(*save, 1)))
			continue;
		find_saved_reads(&readers, *save, &reads);
		if (!reads.count)
			drop(sweep, save);
	}
}

static void sweep_routine(struct sweep *sweep, struct routine *routine)
{
	if (routine->body->kind != NODE_BLOCK)
		return;
	sweep_block(sweep, routine->body);
	if (routine->entry)
		sweep_entry(sweep, routine);
	while (sweep->warnings.count && !sweep->program->has_failed)
		report(sweep->program, sweep->warnings.items[--sweep->warnings.count]);
	sweep->warnings.count = 0;
}

void drop_unused_code(struct program *program)
{
	struct sweep sweep = { .program = program };

	analyze_calls(program);
	for (int round = 0; round < MOST_ROUNDS && !program->session->options.unoptimized;
	     round++) {
		sweep.has_changed = false;
		vector_each(routine, &program->routines)
			sweep_routine(&sweep, *routine);
		if (!sweep.has_changed)
			break;
		analyze_calls(program);
	}
}
