// SPDX-License-Identifier: GPL-2.0-or-later
/* Binds each name to a local or a global, notes how it is accessed, and settles arities. */
#include <string.h>

#include "translator/semantics/builtins.h"
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

#define ANY_ARITY ((size_t)-1)

struct binder {
	struct routine *routine;
	struct name_table locals;
};

static void bind_tree(struct binder *binder, struct node *node);

static struct variable *add_local(struct binder *binder, const char *name, struct span span)
{
	struct variable *local = arena_new(struct variable);

	local->name = name;
	local->span = span;
	name_table_put(&binder->locals, name, local);
	vector_push(&binder->routine->locals, local);
	return local;
}

static struct variable *visible_global(const struct routine *routine, const struct node *name)
{
	struct variable *global = find_script_global(routine->program, name->text, name->span);
	struct diagnostic *warning;

	if (!global || !is_users(global->span) || is_users(name->span))
		return global;
	if (routine->function && is_tapsets(routine->function->span))
		return NULL;
	if (name->number != ACCESS_WRITE || (name->span.origin && is_users(*name->span.origin)))
		return global;
	warning = diagnostic_new(WARNING, "captured-variable", global->span,
				 "cross-file reference: the library assigns to the global '%s'",
				 name->text);
	diagnostic_note(warning, name->span, "the assignment is here");
	report(routine->program,
	       diagnostic_hint(warning, "rename the global if that is not meant"));
	return global;
}

static const char *describe_arity(size_t arity)
{
	return arity ? arena_printf("an array with %zu key%s", arity, arity == 1 ? "" : "s")
		     : "a scalar";
}

static void settle_arity(const struct routine *routine, struct variable *global,
			 const struct node *name, size_t arity)
{
	const struct global *declaration = global->global;
	struct diagnostic *error;

	if (arity > SP_KEYS_MAX) {
		report_hinting(routine, "join several keys into one with sprintf()",
			       "too-many-keys", name->span, "an array has at most %d keys",
			       SP_KEYS_MAX);
		return;
	}
	if (!global->has_arity) {
		global->has_arity = true;
		global->arity = declaration->initial ? 0 : arity;
		global->arity_origin = declaration->initial ? global->span : name->span;
	}
	if (global->arity != arity) {
		error = error_in(routine, "inconsistent-arity", name->span,
				 "inconsistent arity: '%s' is used as %s", name->text,
				 describe_arity(arity));
		diagnostic_note(error, global->arity_origin, "it is %s here",
				describe_arity(global->arity));
		report(routine->program,
		       diagnostic_hint(error, "give every use the same number of keys"));
	} else if (!arity && (declaration->size || declaration->wraps)) {
		error = error_in(routine, "inconsistent-arity", name->span,
				 "inconsistent arity: '%s' is used as a scalar", name->text);
		diagnostic_note(error, global->span, "it is declared as an array here");
		report(routine->program,
		       diagnostic_hint(error,
				       "give it a key, or declare it without a size or '%%'"));
	}
}

static void report_local_array(const struct routine *routine, const struct node *name)
{
	struct diagnostic *error =
		error_in(routine, "undeclared-array", name->span,
			 "'%s' is used as an array, but is not a global", name->text);
	string_list names = { 0 };
	const char *suggestion;

	if (may_suggest(routine->program))
		vector_each(global, &routine->program->globals)
			vector_push(&names, (*global)->name);
	suggestion = nearest_name(name->text, &names);
	if (suggestion && strcmp(suggestion, name->text) != 0)
		diagnostic_hint(error, "did you mean '%s'?", suggestion);
	else
		diagnostic_hint(error, "arrays must be global: declare it with 'global %s'",
				name->text);
	report(routine->program, error);
}

/* Handlers come first, and then functions by name. */
static void note_mention(const struct routine *routine, struct variable *global)
{
	const char *function = routine->function ? routine->function->name : "";

	if (global->first_function && strcmp(global->first_function, function) <= 0)
		return;
	global->first_function = function;
	global->first_mention = routine->program->mentions++;
}

static void bind_name(struct binder *binder, struct node *name, enum access access, size_t arity)
{
	struct variable *variable = name->meaning;

	name->number = access;
	/* A parameter is never an array, so it does not hide one. */
	if (!variable && arity && arity != ANY_ARITY)
		variable = visible_global(binder->routine, name);
	if (!variable)
		variable = name_table_get(&binder->locals, name->text);
	if (!variable)
		variable = visible_global(binder->routine, name);
	if (!variable)
		variable = add_local(binder, name->text, name->span);
	name->meaning = variable;
	variable->is_ever_assigned |= is_write(access);
	if (variable->global)
		note_mention(binder->routine, variable);
	if (arity == ANY_ARITY)
		return;
	if (variable->global)
		settle_arity(binder->routine, variable, name, arity);
	else if (arity)
		report_local_array(binder->routine, name);
}

static void bind_kids(struct binder *binder, struct node *node, size_t first)
{
	for (size_t i = first; i < node->kids.count; i++)
		bind_tree(binder, kid(node, i));
}

/* Binds "x" or "x[...]". False, with nothing done, if it is neither. */
static bool bind_place(struct binder *binder, struct node *place, enum access access)
{
	struct node *name = named_by(place);

	if (!name)
		return false;
	if (name != place)
		bind_name(binder, name, access, place->kids.count - 1);
	else
		bind_name(binder, name, access, access == ACCESS_DELETE ? ANY_ARITY : 0);
	bind_kids(binder, place, 1);
	return true;
}

static void bind_target(struct binder *binder, struct node *node, enum access access)
{
	struct node *target = kid(node, 0);

	if (bind_place(binder, target, access) || target->kind == NODE_INVALID)
		return;
	report_hinting(
		binder->routine,
		target->kind == NODE_CONDITIONAL
			? "put an assignment after ':' in parentheses"
			: "only a variable or an array's element can be changed; '==' compares",
		"not-assignable", node->span, "expecting an lvalue: this cannot be %s",
		access == ACCESS_DELETE ? "deleted" : "assigned to");
	bind_tree(binder, target);
}

static void bind_foreach(struct binder *binder, struct node *loop)
{
	struct node *base = kid(loop, FOREACH_BASE);
	size_t arity = loop->kids.count - FOREACH_KEYS;

	if (named_by(base))
		bind_name(binder, named_by(base), ACCESS_ITERATE, arity);
	if (base->kind == NODE_INDEX && named_by(base))
		bind_place(binder, base, ACCESS_ITERATE);
	else if (base->kind != NODE_NAME)
		bind_tree(binder, base);
	for (size_t i = FOREACH_KEYS; i < loop->kids.count; i++)
		bind_name(binder, kid(loop, i), ACCESS_WRITE, 0);
	if (kid(loop, FOREACH_VALUE))
		bind_name(binder, kid(loop, FOREACH_VALUE), ACCESS_WRITE, 0);
	bind_tree(binder, kid(loop, FOREACH_LIMIT));
	bind_tree(binder, kid(loop, FOREACH_BODY));
}

static enum access assignment_access(enum opcode op)
{
	if (op == OP_NONE)
		return ACCESS_WRITE;
	return op == OP_ACCUMULATE ? ACCESS_ACCUMULATE : ACCESS_UPDATE;
}

static void bind_tree(struct binder *binder, struct node *node)
{
	if (!node || bind_place(binder, node, ACCESS_READ))
		return;
	if (node->kind == NODE_ASSIGN) {
		bind_target(binder, node, assignment_access(node->op));
		bind_kids(binder, node, 1);
	} else if (is_increment(node)) {
		bind_target(binder, node, ACCESS_UPDATE);
	} else if (node->kind == NODE_DELETE) {
		bind_target(binder, node, ACCESS_DELETE);
		if (node->kids.count > 1)
			bind_place(binder, kid(node, 1), ACCESS_DELETE);
	} else if (node->kind == NODE_IN && kid(node, 0)->kind == NODE_NAME) {
		bind_name(binder, kid(node, 0), ACCESS_READ, node->kids.count - 1);
		bind_kids(binder, node, 1);
	} else if (node->kind == NODE_FOREACH) {
		bind_foreach(binder, node);
	} else if (node->kind == NODE_TRY && kid(node, 1)) {
		bind_tree(binder, kid(node, 0));
		bind_name(binder, kid(node, 1), ACCESS_WRITE, 0);
		bind_tree(binder, kid(node, 2));
	} else {
		bind_kids(binder, node, 0);
	}
}

void bind_names(struct routine *routine)
{
	struct binder binder = { .routine = routine };

	for (size_t i = 0; routine->function && i < routine->function->parameters.count; i++) {
		const struct parameter *parameter = &routine->function->parameters.items[i];
		struct variable *local = add_local(&binder, parameter->name, parameter->span);

		local->is_parameter = local->is_ever_assigned = true;
		local->value =
			(struct type_slot){ .type = parameter->type, .origin = parameter->span };
	}
	if (routine->function)
		routine->result = (struct type_slot){ .type = routine->function->type,
						      .origin = routine->function->span };
	if (routine->function && is_users(routine->function->span))
		vector_push(&routine->program->user_functions, routine);
	if (routine->body->kind != NODE_EMBEDDED) {
		bind_tree(&binder, routine->body);
		return;
	}
	vector_each(name, &routine->body->kids)
		bind_name(&binder, *name, (enum access)(*name)->number, ANY_ARITY);
}
