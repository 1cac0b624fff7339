// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes the handlers and the functions that they call. Code that depends on its site is lowered
 * once for each, and copies that come out equal are shared.
 */
#include "translator/semantics/instantiate.h"

#include <string.h>

#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"
#include "translator/variables/lower.h"

#define DEEPEST_SPECIALISATION 200

/* The site that code is being lowered for. */
struct setting {
	const struct site *site;
	node_list at_entry;
	size_t depth;
};

struct instantiation {
	routine_list waiting; /* functions whose bodies are still the parsed ones */
	struct tree_table specialised;
	struct lowering_context lowering;
};

typedef VECTOR(struct overloads *) overloads_list;

static void resolve_calls(struct routine *routine, struct node *node, struct setting *setting);

static struct instantiation *instantiation_of(struct program *program)
{
	if (!program->instantiation) {
		program->instantiation = arena_new(struct instantiation);
		program->instantiation->lowering =
			(struct lowering_context){ .program = program,
						   .find_callees = find_callees,
						   .is_users_global = is_users_global };
	}
	return program->instantiation;
}

/* A @cast in the library names its module, so only $variables tie library code to a site. */
static bool is_tied_to_site(const struct function *function)
{
	if (!is_users(function->span) && !tree_find(function->body, NODE_TARGET, NULL))
		return false;
	return function->body->kind == NODE_BLOCK && depends_on_site(function->body);
}

static void collect_callees(struct program *program, const struct node *node, overloads_list *list)
{
	if (!node)
		return;
	if (node->kind == NODE_CALL && !print_form_of(node)) {
		struct overloads *callee = find_overloads(program, node);

		if (callee)
			vector_push(list, callee);
	}
	vector_each(each, &node->kids)
		collect_callees(program, *each, list);
}

/* Settles `uses_site` for `start` and for all that it calls. */
static void explore(struct program *program, struct overloads *start)
{
	overloads_list waiting = { 0 }, tied = { 0 };

	vector_push(&waiting, start);
	while (waiting.count) {
		struct overloads *overloads = waiting.items[--waiting.count];
		size_t first_callee = waiting.count;

		if (overloads->is_explored)
			continue;
		overloads->is_explored = true;
		vector_each(function, &overloads->functions) {
			overloads->uses_site |= is_tied_to_site(*function);
			collect_callees(program, (*function)->body, &waiting);
		}
		for (size_t i = first_callee; i < waiting.count; i++) {
			vector_push(&waiting.items[i]->callers, overloads);
			overloads->uses_site |= waiting.items[i]->uses_site;
		}
		if (overloads->uses_site)
			vector_push(&tied, overloads);
	}
	while (tied.count) {
		const struct overloads *callee = tied.items[--tied.count];

		vector_each(caller, &callee->callers) {
			if (!(*caller)->uses_site)
				vector_push(&tied, *caller);
			(*caller)->uses_site = true;
		}
	}
}

static bool uses_site(struct program *program, struct overloads *overloads)
{
	if (!overloads->is_explored)
		explore(program, overloads);
	return overloads->uses_site;
}

static bool calls_use_site(struct program *program, const struct node *body)
{
	overloads_list callees = { 0 };

	collect_callees(program, body, &callees);
	vector_each(callee, &callees)
		if (uses_site(program, *callee))
			return true;
	return false;
}

static void lower_body(struct routine *routine, const struct node *parsed, struct setting *setting)
{
	struct program *program = routine->program;

	routine->body = node_clone(parsed);
	lower_target_expressions(program->session, &instantiation_of(program)->lowering,
				 setting->site, &routine->body, &setting->at_entry);
	/* Where variables come from debug information, only the branch for this site must fit. */
	if (setting->site && setting->site->scope && tree_find(parsed, NODE_OPERATOR, "@defined"))
		fold_constants(&routine->body);
	resolve_calls(routine, routine->body, setting);
}

static struct routine *new_function(struct program *program, const struct function *function,
				    const struct routine *caller, struct span call)
{
	struct routine *routine = arena_new(struct routine);

	*routine = (struct routine){ .program = program,
				     .function = function,
				     .body = function->body,
				     .first_use = call,
				     .first_user = caller };
	if (function->body->kind == NODE_BLOCK)
		return routine;
	routine->body = node_clone(function->body);
	if (function->body->kind == NODE_EMBEDDED)
		describe_embedded(routine);
	else
		describe_binding(routine);
	return routine;
}

static void finish_function(struct routine *routine, struct setting *setting)
{
	if (routine->body->kind == NODE_BLOCK)
		lower_body(routine, routine->body, setting);
}

static struct routine *new_overloads(struct overloads *overloads, const struct routine *caller,
				     struct span call)
{
	struct routine **link = &overloads->instance;

	vector_each(function, &overloads->functions) {
		*link = new_function(caller->program, *function, caller, call);
		link = &(*link)->next_overload;
	}
	return overloads->instance;
}

static struct routine *specialise(struct overloads *overloads, const struct routine *caller,
				  struct span call, struct setting *setting)
{
	struct node *bodies = node_new(NODE_BLOCK, call, 0);
	struct routine *first;

	if (overloads->instance_context == setting)
		return overloads->instance;
	if (setting->depth == DEEPEST_SPECIALISATION) {
		report_hinting(caller, "read the variables in the handler, and pass them down",
			       "call-depth", call,
			       "functions that use context variables nest more than %d deep",
			       DEEPEST_SPECIALISATION);
		return NULL;
	}
	overloads->instance_context = setting;
	first = new_overloads(overloads, caller, call);
	setting->depth++;
	for (struct routine *routine = first; routine; routine = routine->next_overload) {
		finish_function(routine, setting);
		vector_push(&bodies->kids, node_clone(routine->body));
	}
	setting->depth--;
	overloads->instance = tree_table_intern(&instantiation_of(caller->program)->specialised,
						overloads, bodies, first);
	if (overloads->instance == first)
		for (struct routine *routine = first; routine; routine = routine->next_overload)
			bind_names(routine);
	return overloads->instance;
}

static struct routine *instance_for(struct overloads *overloads, const struct routine *caller,
				    struct span call, struct setting *setting)
{
	if (uses_site(caller->program, overloads))
		return specialise(overloads, caller, call, setting);
	if (!overloads->instance)
		for (struct routine *routine = new_overloads(overloads, caller, call); routine;
		     routine = routine->next_overload)
			vector_push(&instantiation_of(caller->program)->waiting, routine);
	return overloads->instance;
}

/* A function written in the script language says so by calling __guru_only() first. */
static bool needs_guru(const struct routine *routine)
{
	const struct node *body = routine->function->body;
	const struct node *first =
		body->kind == NODE_BLOCK && body->kids.count ? body->kids.items[0] : body;

	return routine->needs_guru ||
	       (first->kind == NODE_CALL && !strcmp(first->text, "__guru_only"));
}

static void check_privilege(const struct routine *caller, const struct node *call)
{
	if (caller->program->session->options.guru || !is_users(call->span))
		return;
	for (const struct routine *callee = call->meaning; callee; callee = callee->next_overload)
		if (needs_guru(callee))
			report(caller->program,
			       diagnostic_hint(
				       error_in(caller, "needs-guru", call->span,
						"function '%s' may be used only in guru mode",
						call->text),
				       "it can harm the system; add -g if you mean it"));
}

static void resolve_call(struct routine *caller, struct node *call, struct setting *setting)
{
	struct program *program = caller->program;
	struct overloads *overloads = find_overloads(program, call);

	if (!overloads) {
		if (!program->is_tolerant)
			report(program, explain_unknown_call(program, caller, call));
		return;
	}
	call->meaning = instance_for(overloads, caller, call->span, setting);
	check_privilege(caller, call);
	if (!strcmp(call->text, "matched") || !strcmp(call->text, "ngroups"))
		program->reads_groups = true;
}

static void resolve_calls(struct routine *routine, struct node *node, struct setting *setting)
{
	if (!node)
		return;
	if (node->kind == NODE_EMBEDDED || node_is_operator(node, "@const")) {
		struct function *function = outline_embedded(routine, node);

		node->meaning = new_function(routine->program, function, routine, node->span);
		bind_names(node->meaning);
		return;
	}
	if (node->kind == NODE_CALL && node->meaning)
		return;
	if (node->kind == NODE_CALL && !print_form_of(node))
		resolve_call(routine, node, setting);
	vector_each(each, &node->kids)
		resolve_calls(routine, *each, setting);
	if (node->kind == NODE_CALL && node->meaning)
		remember_stable_call(node);
}

static struct setting *new_setting(const struct site *site)
{
	struct setting *setting = arena_new(struct setting);

	setting->site = site;
	return setting;
}

static void finish_waiting_functions(struct program *program)
{
	routine_list *waiting = &instantiation_of(program)->waiting;

	for (size_t i = 0; i < waiting->count; i++) {
		finish_function(waiting->items[i], new_setting(NULL));
		bind_names(waiting->items[i]);
	}
	waiting->count = 0;
}

void instantiate_calls(struct routine *caller, struct node *tree)
{
	resolve_calls(caller, tree, new_setting(NULL));
	finish_waiting_functions(caller->program);
}

struct routine *instantiate_function(struct program *program, const struct function *function)
{
	struct routine *routine = new_function(program, function, NULL, function->span);

	vector_push(&instantiation_of(program)->waiting, routine);
	vector_push(&program->listed_functions, routine);
	finish_waiting_functions(program);
	return routine;
}

static const struct node *body_at(const struct site *site, struct node *body)
{
	if (!site->condition)
		return body;
	return node_new(NODE_BLOCK, body->span, 1,
			node_new(NODE_IF, body->span, 3, node_clone(site->condition), body, NULL));
}

static struct routine *make_handler(const struct routine *model, const struct site *site,
				    struct tree_table *made)
{
	struct routine *handler = arena_copy(model, sizeof(*model)), *equal;
	struct setting *setting = new_setting(site);
	struct node *at_entry = node_new(NODE_BLOCK, model->body->span, 0);

	handler->context = site->context;
	lower_body(handler, body_at(site, model->body), setting);
	if (setting->at_entry.count && site->entry) {
		at_entry->kids = setting->at_entry;
		handler->entry = arena_copy(model, sizeof(*model));
		handler->entry->context = site->entry->context;
		handler->entry->body = at_entry;
		resolve_calls(handler->entry, at_entry, new_setting(site->entry));
	}
	equal = tree_table_intern(made, NULL,
				  node_new(NODE_BLOCK, at_entry->span, 3,
					   node_number(at_entry->span, site->context),
					   node_clone(handler->body), node_clone(at_entry)),
				  handler);
	if (equal != handler)
		return equal;
	for (struct routine *each = handler; each; each = each->entry) {
		bind_names(each);
		vector_push(&model->program->handlers, each);
	}
	return handler;
}

struct point *add_point(struct routine *handler, const struct site *site, const char *name)
{
	struct point *point = arena_new(struct point);

	*point = (struct point){ .site = site, .name = name, .handler = handler };
	vector_push(&handler->program->points, point);
	return point;
}

void instantiate_derivation(struct program *program, const struct probe *probe,
			    const struct derivation *derivation)
{
	const struct routine model = { .program = program,
				       .probe = probe,
				       .body = derivation->body,
				       .first_use = derivation->span };
	bool is_per_site = depends_on_site(model.body) || calls_use_site(program, model.body);
	struct routine *handler = NULL;
	struct tree_table made = { 0 };

	vector_each(each, &derivation->sites) {
		const struct site *site = *each;
		const char *name = derivation->name ? derivation->name : site->name;

		is_per_site |= site->condition != NULL;
		if (!handler || is_per_site || handler->context != site->context)
			handler = make_handler(&model, site, &made);
		if (handler->entry)
			add_point(handler->entry, site->entry, name)->is_entry = true;
		add_point(handler, site, name);
	}
	finish_waiting_functions(program);
}

void instantiate_probes(struct program *program)
{
	const struct script *script;

	while ((script = next_used_script(program))) {
		check_alias_names(program, script);
		vector_each(probe, &script->probes) {
			derivation_list derivations = derive_probe(program, *probe);

			vector_each(derivation, &derivations)
				instantiate_derivation(program, *probe, derivation);
		}
	}
}
