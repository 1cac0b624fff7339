// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks names up in the user's scripts and in the library. */
#include "translator/semantics/scopes.h"

#include <string.h>

#include "lib/util/wildcard.h"
#include "translator/probes/probes.h"
#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"
#include "translator/syntax/library.h"

/* The definitions of one file, or the public ones of all the user's files. */
struct scope_names {
	struct name_table functions; /* to a function_list */
	struct name_table globals;   /* to a struct variable */
	struct name_table overloads; /* by "name/arity" */
};

struct scopes {
	struct name_table
		files; /* the private names of each used script, by its source's address */
	struct scope_names user, library;
	struct name_table user_aliases; /* by whole name, to an alias_list */
	alias_list all_user_aliases;
	struct name_table missing_globals;
	VECTOR(const struct script *) used;
	size_t handed_out;
};

static const char *address_key(const void *address)
{
	return arena_printf("%p", address);
}

static void *list_named(struct name_table *table, const char *name, size_t list_size)
{
	void *list = name_table_get(table, name);

	if (!list) {
		list = arena_alloc(list_size);
		name_table_put(table, name, list);
	}
	return list;
}

static void declare_global(struct program *program, struct scope_names *names,
			   const struct global *global)
{
	struct variable *variable = name_table_get(&names->globals, global->name);

	/* Several -E scripts or -I files may each declare a global that they share. */
	if (variable && !is_tapsets(global->span) && !global->initial)
		return;
	if (variable) {
		struct diagnostic *error =
			error_in(NULL, "duplicate-global", global->span,
				 "the global '%s' is declared twice", global->name);

		diagnostic_note(error, variable->span, "it was first declared here");
		report(program, diagnostic_hint(error, "rename one, or make it private"));
		return;
	}
	variable = arena_new(struct variable);
	*variable =
		(struct variable){ .name = global->name, .span = global->span, .global = global };
	variable->index = program->globals.count;
	name_table_put(&names->globals, global->name, variable);
	vector_push(&program->globals, variable);
}

static void declare_function(struct scope_names *names, const struct function *function)
{
	function_list *list = list_named(&names->functions, function->name, sizeof(*list));

	vector_push(list, function);
}

void use_script(struct program *program, const struct script *script)
{
	struct scopes *scopes = program->scopes;
	const char *key = address_key(script->source);
	bool is_library = script->source->is_library;
	struct scope_names *file;

	if (name_table_get(&scopes->files, key))
		return;
	file = arena_new(struct scope_names);
	name_table_put(&scopes->files, key, file);
	vector_push(&scopes->used, script);
	vector_each(each, &script->globals) {
		const struct global *global = *each;

		if (global->is_private)
			declare_global(program, file, global);
		else
			declare_global(program, is_library ? &scopes->library : &scopes->user,
				       global);
	}
	vector_each(function, &script->functions) {
		if ((*function)->is_private)
			declare_function(file, *function);
		else if (!is_library)
			declare_function(&scopes->user, *function);
	}
	vector_each(code, &script->embedded)
		vector_push(&program->embedded, *code);
}

const struct script *next_used_script(struct program *program)
{
	struct scopes *scopes = program->scopes;

	if (scopes->handed_out == scopes->used.count)
		return NULL;
	return scopes->used.items[scopes->handed_out++];
}

static void add_aliases(alias_list *list, const struct script *script, const char *pattern)
{
	vector_each(definition, &script->aliases)
		vector_each(name, &(*definition)->names)
			if (wildcard_matches(pattern, (*name)->components.items[0].name))
				vector_push(list, (struct alias){ script, *definition, *name });
}

void scopes_open(struct program *program)
{
	struct scopes *scopes = arena_new(struct scopes);

	program->scopes = scopes;
	vector_each(script, program->scripts) {
		use_script(program, *script);
		add_aliases(&scopes->all_user_aliases, *script, "*");
	}
	vector_each(alias, &scopes->all_user_aliases) {
		alias_list *list = list_named(&scopes->user_aliases, probe_point_text(alias->name),
					      sizeof(*list));

		vector_push(list, *alias);
	}
}

static void add_library_aliases(struct program *program, alias_list *list, const char *pattern)
{
	script_list scripts = library_find(program->session, LIBRARY_ALIAS, pattern);

	probes_find_aliases(program->session, pattern, &scripts);
	vector_each(script, &scripts)
		add_aliases(list, *script, pattern);
}

alias_list find_aliases(struct program *program, const char *pattern)
{
	alias_list found = { 0 };

	vector_each(script, program->scripts)
		add_aliases(&found, *script, pattern);
	add_library_aliases(program, &found, pattern);
	return found;
}

alias_list find_alias_candidates(struct program *program, const struct probe_point *point)
{
	const char *first = point->components.items[0].name, *deep = strstr(first, "**");
	const char *prefix = NULL;
	alias_list found = { 0 };

	vector_each(component, &point->components)
		if (strchr(component->name, '*'))
			return find_aliases(program,
					    deep ? arena_strndup(first, deep - first + 1) : first);
	vector_each(component, &point->components) {
		const alias_list *users;

		prefix = prefix ? arena_printf("%s.%s", prefix, component->name) : first;
		users = name_table_get(&program->scopes->user_aliases, prefix);
		for (size_t i = 0; users && i < users->count; i++)
			vector_push(&found, users->items[i]);
	}
	add_library_aliases(program, &found, first);
	return found;
}

string_list alias_first_names(struct program *program)
{
	string_list names = { 0 }, library = probes_alias_names(program->session);

	vector_each(alias, &program->scopes->all_user_aliases)
		vector_push(&names, alias->name->components.items[0].name);
	vector_each(name, &library)
		vector_push(&names, *name);
	return names;
}

/* Moves *place out of any macro library, to the script that called the macro. */
static struct scope_names *file_at(const struct scopes *scopes, struct span *place)
{
	static struct scope_names nowhere;

	for (;; *place = *place->origin) {
		struct scope_names *file =
			name_table_get(&scopes->files, address_key(place->source));

		if (file)
			return file;
		if (!place->origin)
			return &nowhere;
	}
}

static struct variable *find_library_global(struct program *program, const char *name)
{
	struct scopes *scopes = program->scopes;
	struct variable *variable = name_table_get(&scopes->library.globals, name);
	script_list scripts;

	if (variable || name_table_get(&scopes->missing_globals, name))
		return variable;
	scripts = library_find(program->session, LIBRARY_GLOBAL, name);
	vector_each(script, &scripts) {
		vector_each(global, &(*script)->globals) {
			if (!(*global)->is_private && !strcmp((*global)->name, name)) {
				use_script(program, *script);
				return name_table_get(&scopes->library.globals, name);
			}
		}
	}
	name_table_put(&scopes->missing_globals, name, name);
	return NULL;
}

struct variable *find_script_global(struct program *program, const char *name, struct span place)
{
	struct variable *variable =
		name_table_get(&file_at(program->scopes, &place)->globals, name);
	struct variable *users = name_table_get(&program->scopes->user.globals, name);

	if (!variable && (!users || is_tapsets(place)))
		variable = find_library_global(program, name);
	return variable ? variable : users;
}

bool is_users_global(struct program *program, const char *name, struct span place)
{
	const struct variable *global =
		name_table_get(&file_at(program->scopes, &place)->globals, name)
			?: name_table_get(&program->scopes->user.globals, name);

	return global && is_users(global->span);
}

static void add_overload(struct overloads *overloads, const struct function *function)
{
	size_t place = overloads->functions.count;
	const struct function **items;

	vector_push(&overloads->functions, function);
	items = overloads->functions.items;
	for (; place && items[place - 1]->priority > function->priority; place--)
		items[place] = items[place - 1];
	items[place] = function;
}

static void add_declared(struct overloads *overloads, const struct scope_names *names,
			 const struct node *call)
{
	const function_list *list = name_table_get(&names->functions, call->text);

	for (size_t i = 0; list && i < list->count; i++)
		if (list->items[i]->parameters.count == call->kids.count)
			add_overload(overloads, list->items[i]);
}

static void add_from_library(struct program *program, struct overloads *overloads,
			     const struct node *call)
{
	script_list scripts = library_find(program->session, LIBRARY_FUNCTION, call->text);

	vector_each(script, &scripts) {
		vector_each(each, &(*script)->functions) {
			const struct function *function = *each;

			if (function->is_private || strcmp(function->name, call->text) != 0 ||
			    function->parameters.count != call->kids.count)
				continue;
			use_script(program, *script);
			add_overload(overloads, function);
		}
	}
}

/* Whether one of the user's functions always answers before the library is asked. */
static bool hides_library(const struct overloads *overloads)
{
	vector_each(each, &overloads->functions) {
		const struct node *body = (*each)->body;
		bool passes_on = body->kind == NODE_EMBEDDED
					 ? strstr(body->text, "STAP_NEXT") != NULL
					 : tree_find(body, NODE_NEXT, NULL) != NULL;

		if (!passes_on && (*each)->priority <= 1)
			return true;
	}
	return false;
}

static struct overloads *overloads_in(struct program *program, struct scope_names *names,
				      const struct node *call)
{
	bool is_library = names == &program->scopes->library;
	struct overloads *overloads;
	const char *key;

	if (!is_library && !name_table_get(&names->functions, call->text))
		return NULL;
	key = arena_printf("%s/%zu", call->text, call->kids.count);
	overloads = name_table_get(&names->overloads, key);
	if (!overloads) {
		overloads = arena_new(struct overloads);
		name_table_put(&names->overloads, key, overloads);
		add_declared(overloads, names, call);
		if (is_library || (names == &program->scopes->user && overloads->functions.count &&
				   !hides_library(overloads)))
			add_from_library(program, overloads, call);
	}
	return overloads->functions.count ? overloads : NULL;
}

/* The tapset gives a later priority to the functions that it calls and a script may define. */
static bool is_replaceable(struct program *program, const struct node *call)
{
	const struct overloads *own = overloads_in(program, &program->scopes->library, call);

	return own && own->functions.items[0]->priority > 1;
}

struct overloads *find_overloads(struct program *program, const struct node *call)
{
	struct scopes *scopes = program->scopes;
	struct span place = call->span;
	struct overloads *found = overloads_in(program, file_at(scopes, &place), call);

	if (!found && (!is_tapsets(place) || is_replaceable(program, call)))
		found = overloads_in(program, &scopes->user, call);
	return found ? found : overloads_in(program, &scopes->library, call);
}

function_list find_callees(struct program *program, const struct node *call)
{
	const struct overloads *overloads = find_overloads(program, call);

	return overloads ? overloads->functions : (function_list){ 0 };
}

static const struct function *find_namesake(const script_list *scripts, const char *name)
{
	vector_each(script, scripts)
		vector_each(function, &(*script)->functions)
			if (!strcmp((*function)->name, name))
				return *function;
	return NULL;
}

static const char *suggest_function(struct program *program, const char *name)
{
	string_list names = { 0 }, library = library_names(program->session, LIBRARY_FUNCTION);

	add_print_names(&names);
	vector_each(script, program->scripts)
		vector_each(function, &(*script)->functions)
			vector_push(&names, (*function)->name);
	vector_each(each, &library)
		vector_push(&names, *each);
	return nearest_name(name, &names);
}

struct diagnostic *explain_unknown_call(struct program *program, const struct routine *caller,
					const struct node *call)
{
	script_list library = library_find(program->session, LIBRARY_FUNCTION, call->text);
	bool is_helpful = may_suggest(program);
	const struct function *namesake =
		is_helpful ? find_namesake(program->scripts, call->text) : NULL;
	struct diagnostic *error;
	const char *suggestion;

	if (!namesake)
		namesake = find_namesake(&library, call->text);
	if (namesake && namesake->parameters.count != call->kids.count) {
		size_t count = namesake->parameters.count;

		error = error_in(caller, "argument-count", call->span,
				 "arity mismatch: function '%s' takes %zu argument%s, not %zu",
				 call->text, count, count == 1 ? "" : "s", call->kids.count);
		diagnostic_note(error, namesake->span, "it is defined here");
		return diagnostic_hint(error, "pass one value for each parameter");
	}
	error = error_in(caller, "unknown-function", call->span, "unresolved function '%s'",
			 call->text);
	if (namesake)
		return diagnostic_hint(
			diagnostic_note(error, namesake->span, "this one is private to its file"),
			"define your own, or remove its 'private'");
	suggestion = is_helpful ? suggest_function(program, call->text) : NULL;
	if (suggestion)
		return diagnostic_hint(error, "did you mean '%s'?", suggestion);
	return diagnostic_hint(error, "stap --dump-functions lists the library's functions");
}
