// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the globals that CPUs can use side by side, with no lock or cache line in common. That
 * makes exclusive use cost a look at every CPU, so it is chosen only if no frequent handler needs
 * that.
 */
#include <string.h>

#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

/* What the uses of one global have in common. */
struct usage {
	size_t frequent_uses, frequent_reads, frequent_counts, frequent_samples;
	bool has_occasional_use; /* in a handler that is concurrent, but not frequent */
	node_list counts;	 /* the names in statements such as "n++", in any routine */
	size_t uses, keyed_uses;
	unsigned int other_keys; /* bit N: key N is not always tid() */
};

struct walk {
	struct usage *usages; /* by global */
	bool is_frequent, is_occasional, is_concurrent;
	variable_list thread_ids; /* the locals that hold tid() here */
};

static struct usage *usage_of(const struct walk *walk, const struct node *name)
{
	const struct variable *variable = name ? name->meaning : NULL;

	return variable && variable->global ? &walk->usages[variable->index] : NULL;
}

static bool is_thread_id(const struct walk *walk, const struct node *node)
{
	const struct routine *callee = node->kind == NODE_CALL ? node->meaning : NULL;

	if (node->kind == NODE_NAME)
		vector_each(local, &walk->thread_ids)
			if (*local == node->meaning)
				return true;
	return callee && callee->binding && strcmp(callee->binding->entry, "sp_tid") == 0;
}

static void note_keys(const struct walk *walk, struct node *element)
{
	struct usage *usage =
		kid(element, 0)->kind == NODE_NAME ? usage_of(walk, kid(element, 0)) : NULL;

	if (!usage)
		return;
	usage->keyed_uses++;
	for (size_t i = 1; i < element->kids.count; i++)
		if (!is_thread_id(walk, kid(element, i)))
			usage->other_keys |= 1U << (i - 1);
}

static void note_statement(struct walk *walk, struct node *node)
{
	const bool is_assignment = node->kind == NODE_ASSIGN;
	struct node *name = is_assignment || is_increment(node) || node->kind == NODE_DELETE
				    ? named_by(kid(node, 0))
				    : NULL;
	struct variable *variable = name ? name->meaning : NULL;
	struct usage *usage = usage_of(walk, name);

	if (usage && (is_increment(node) ||
		      (is_assignment && (node->op == OP_ADD || node->op == OP_SUBTRACT)))) {
		vector_push(&usage->counts, name);
		usage->frequent_counts += walk->is_frequent;
	} else if (usage && node->kind == NODE_DELETE && kid(node, 0) == name) {
		/* With no other handler running, every shard can be cleared. */
		usage->keyed_uses += !walk->is_concurrent;
	} else if (variable && !usage && is_assignment && !node->op && variable->writes == 1 &&
		   is_thread_id(walk, kid(node, 1))) {
		vector_push(&walk->thread_ids, variable);
	}
}

static bool is_statement_of(const struct node *parent, size_t index)
{
	switch (parent->kind) {
	case NODE_BLOCK:
		return true;
	case NODE_IF:
		return index > 0;
	case NODE_FOR:
	case NODE_WHILE:
		return index + 1 == parent->kids.count;
	case NODE_FOREACH:
		return index == FOREACH_BODY;
	default:
		return false;
	}
}

static void walk_tree(struct walk *walk, struct node *node)
{
	struct usage *usage = node->kind == NODE_NAME ? usage_of(walk, node) : NULL;

	if (usage) {
		usage->uses++;
		usage->frequent_uses += walk->is_frequent;
		usage->frequent_reads += walk->is_frequent && node->number == ACCESS_READ;
		usage->frequent_samples += walk->is_frequent && node->number == ACCESS_ACCUMULATE;
		usage->has_occasional_use |= walk->is_occasional;
		if (node->number == ACCESS_ITERATE)
			usage->other_keys = ~0U;
	}
	if (node->kind == NODE_INDEX || node->kind == NODE_IN)
		note_keys(walk, node);
	for (size_t i = 0; i < node->kids.count; i++) {
		const size_t known = walk->thread_ids.count;

		if (!kid(node, i))
			continue;
		walk_tree(walk, kid(node, i));
		if (is_statement_of(node, i))
			note_statement(walk, kid(node, i));
		/* Only in a block is it certain that a statement has run before the next. */
		if (node->kind != NODE_BLOCK)
			walk->thread_ids.count = known;
	}
}

bool is_interval_timer(const struct routine *handler)
{
	vector_each(point, &handler->points)
		if ((*point)->site->provider != PROVIDER_TIMER ||
		    (*point)->site->timer.on_every_cpu)
			return false;
	return true;
}

static bool is_concurrent(const struct routine *handler)
{
	return handler->context != SITE_SESSION;
}

static bool is_frequent(const struct routine *handler)
{
	if (!is_concurrent(handler) || is_interval_timer(handler))
		return false;

	const enum provider provider = handler->points.items[0]->site->provider;

	return provider != PROVIDER_PROCFS && provider != PROVIDER_SESSION;
}

static bool is_occasional(const struct routine *handler)
{
	return is_concurrent(handler) && !is_frequent(handler);
}

/* By routine: whether one of the chosen handlers can run it. */
static bool *reached_from(struct program *program, bool (*is_chosen)(const struct routine *))
{
	bool *is_reached = arena_alloc(program->routines.count * sizeof(*is_reached));
	routine_list reached = { 0 };

	program->visit++;
	vector_each(handler, &program->handlers)
		if (is_chosen(*handler))
			reach_from(*handler, &reached);
	vector_each(routine, &reached)
		is_reached[(*routine)->index] = true;
	return is_reached;
}

static enum sharing sharing_of(const struct program *program, const struct variable *global,
			       const struct usage *usage)
{
	/* A limit on the number of elements needs one count of them. */
	const bool is_bounded = global->arity && (global->global->size || global->global->wraps ||
						  program->array_capacity);

	if (slot_type(&global->value) == TYPE_STATS)
		return SHARED_TO_ADD;
	if (!usage->frequent_uses)
		return NOT_SHARED;
	if (usage->frequent_reads == usage->frequent_uses)
		return SHARED_TO_READ;
	if (is_bounded)
		return NOT_SHARED;
	if (usage->frequent_counts == usage->frequent_uses)
		return SHARED_TO_ADD;
	if (usage->keyed_uses == usage->uses && ~usage->other_keys & ((1U << global->arity) - 1))
		return SHARDED_BY_THREAD;
	return NOT_SHARED;
}

/* If so, nothing can see the order of the additions, and they need no lock. */
static bool is_read_only_when_alone(const struct usage *usage)
{
	return !usage->has_occasional_use &&
	       usage->frequent_counts + usage->frequent_samples == usage->frequent_uses;
}

void plan_sharing(struct program *program)
{
	struct usage *usages = arena_alloc(program->globals.count * sizeof(*usages));
	const bool *runs_concurrently = reached_from(program, is_concurrent);
	const bool *runs_frequently = reached_from(program, is_frequent);
	const bool *runs_occasionally = reached_from(program, is_occasional);

	vector_each(routine, &program->routines) {
		struct walk walk = { usages, .is_frequent = runs_frequently[(*routine)->index],
				     .is_occasional = runs_occasionally[(*routine)->index],
				     .is_concurrent = runs_concurrently[(*routine)->index] };

		walk_tree(&walk, (*routine)->body);
	}
	vector_each(each, &program->globals) {
		struct variable *global = *each;

		if (global->needs_lock)
			global->sharing = sharing_of(program, global, &usages[global->index]);
		if (global->sharing != SHARED_TO_ADD)
			continue;
		vector_each(name, &usages[global->index].counts)
			(*name)->number = ACCESS_ACCUMULATE;
		global->needs_lock = !is_read_only_when_alone(&usages[global->index]);
	}
}
