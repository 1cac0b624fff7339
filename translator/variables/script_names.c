// SPDX-License-Identifier: GPL-2.0-or-later
/* The little that lowering must know of the script's own names, which are bound only afterwards. */
#include <string.h>

#include "lib/util/name_table.h"
#include "translator/syntax/library.h"
#include "translator/variables/lowering.h"

#define DEEPEST_INQUIRY 6

static script_list users_scripts;
static struct name_table users_functions; /* to a definition_list */
static struct name_table users_globals;
/* Those that calls have led to, whose private functions may be called in turn. */
static script_list library_scripts;

static void index_function(struct function *function)
{
	definition_list *namesakes = name_table_get(&users_functions, function->name);

	if (!namesakes) {
		namesakes = arena_new(definition_list);
		name_table_put(&users_functions, function->name, namesakes);
	}
	vector_push(namesakes, function);
}

void lower_use_scripts(struct session *session UNUSED, const script_list *scripts)
{
	users_scripts = *scripts;
	vector_each(script, scripts) {
		vector_each(function, &(*script)->functions)
			index_function(*function);
		vector_each(global, &(*script)->globals)
			name_table_put(&users_globals, (*global)->name, *global);
	}
}

static bool answers(const struct function *function, const struct node *call)
{
	return !strcmp(function->name, call->text) &&
	       function->parameters.count == call->kids.count &&
	       (!function->is_private || function->span.source == call->span.source);
}

static void add_definitions(const struct script *script, const struct node *call,
			    definition_list *found)
{
	vector_each(function, &script->functions)
		if (answers(*function, call))
			vector_push(found, *function);
}

static void remember(struct script *script)
{
	vector_each(known, &library_scripts)
		if (*known == script)
			return;
	vector_push(&library_scripts, script);
}

definition_list definitions_called_by(struct session *session, const struct node *call)
{
	const definition_list *namesakes = name_table_get(&users_functions, call->text);
	definition_list found = { 0 };
	script_list files;

	for (size_t i = 0; namesakes && i < namesakes->count; i++)
		if (answers(namesakes->items[i], call))
			vector_push(&found, namesakes->items[i]);
	vector_each(script, &library_scripts)
		if (!found.count && (*script)->source == call->span.source)
			add_definitions(*script, call, &found);
	if (found.count)
		return found;
	files = library_find(session, LIBRARY_FUNCTION, call->text);
	vector_each(script, &files) {
		remember(*script);
		add_definitions(*script, call, &found);
	}
	return found;
}

static const struct global *users_global(const char *name)
{
	return name_table_get(&users_globals, name);
}

bool is_users_global(const char *name)
{
	return users_global(name);
}

/* Asks whether an expression is a string. */
struct inquiry {
	struct session *session;
	const struct function *function; /* that it is in, or NULL */
	int depth;
};

static bool is_string(struct inquiry inquiry, const struct node *node);

static const char *variable_name(const struct node *node)
{
	if (node->kind == NODE_INDEX)
		node = node->kids.items[0];
	return node->kind == NODE_NAME ? node->text : "";
}

/* Whether `node` assigns a string to the variable `name` or, if that is NULL, returns one. */
static bool gives_string(struct inquiry inquiry, const struct node *node, const char *name)
{
	if (!node)
		return false;
	if (name ? node->kind == NODE_ASSIGN && !strcmp(variable_name(node->kids.items[0]), name)
		 : node->kind == NODE_RETURN)
		return is_string(inquiry, name ? node : node->kids.items[0]);
	vector_each(kid, &node->kids)
		if (gives_string(inquiry, *kid, name))
			return true;
	return false;
}

static bool global_is_string(struct inquiry inquiry, const struct global *global)
{
	bool found = global->initial && global->initial->kind == NODE_STRING;

	vector_each(script, &users_scripts) {
		inquiry.function = NULL;
		vector_each(probe, &(*script)->probes)
			found = found || gives_string(inquiry, (*probe)->body, global->name);
		vector_each(function, &(*script)->functions) {
			inquiry.function = *function;
			found = found || gives_string(inquiry, (*function)->body, global->name);
		}
	}
	return found;
}

static bool variable_is_string(struct inquiry inquiry, const char *name)
{
	if (inquiry.function)
		vector_each(parameter, &inquiry.function->parameters)
			if (!strcmp(parameter->name, name))
				return parameter->type == TYPE_STRING;
	if (users_global(name))
		return global_is_string(inquiry, users_global(name));
	return inquiry.function && gives_string(inquiry, inquiry.function->body, name);
}

static bool call_is_string(struct inquiry inquiry, const struct node *call)
{
	definition_list functions = definitions_called_by(inquiry.session, call);

	vector_each(function, &functions) {
		inquiry.function = *function;
		if ((*function)->type != TYPE_UNKNOWN)
			return (*function)->type == TYPE_STRING;
		if (gives_string(inquiry, (*function)->body, NULL))
			return true;
	}
	return !functions.count && !strncmp(call->text, "sprint", 6);
}

static bool is_string(struct inquiry inquiry, const struct node *node)
{
	if (!node || inquiry.depth++ > DEEPEST_INQUIRY)
		return false;
	switch (node->kind) {
	case NODE_STRING:
	case NODE_PRETTY:
		return true;
	case NODE_TARGET:
		return node->text[1] == '$';
	case NODE_EMBEDDED:
		return strstr(node->text, "/* string */");
	case NODE_BINARY:
		return node->op == OP_CONCATENATE;
	case NODE_ASSIGN:
		return node->op == OP_CONCATENATE || is_string(inquiry, node->kids.items[1]);
	case NODE_CONDITIONAL:
		return is_string(inquiry, node->kids.items[1]) ||
		       is_string(inquiry, node->kids.items[2]);
	case NODE_CALL:
		return call_is_string(inquiry, node);
	default:
		return *variable_name(node) && variable_is_string(inquiry, variable_name(node));
	}
}

bool yields_string(struct session *session, const struct node *expression)
{
	return is_string((struct inquiry){ .session = session }, expression);
}
