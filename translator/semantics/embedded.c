// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions and expressions in embedded C, and the comments that describe them. */
#include <string.h>

#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

bool has_marker(const char *code, const char *marker)
{
	return strstr(code, arena_printf("/* %s */", marker));
}

static void add_pragma_globals(struct routine *routine, const char *pragma, enum access access)
{
	struct node *body = routine->body;

	for (const char *at = strstr(body->text, pragma); at; at = strstr(at, pragma)) {
		struct node *name;

		at += strlen(pragma);
		name = node_name(body->span, arena_strndup(at, strcspn(at, " \t\r\n*")));
		name->number = access;
		name->meaning = find_script_global(routine->program, name->text, body->span);
		if (name->meaning)
			vector_push(&body->kids, name);
		else
			report_hinting(
				routine, "declare it with 'global'", "unknown-global", body->span,
				"a pragma of this embedded C names '%s', which is not a global",
				name->text);
	}
}

void describe_embedded(struct routine *routine)
{
	routine->is_pure = has_marker(routine->body->text, "pure");
	routine->needs_guru = has_marker(routine->body->text, "guru");
	if (!routine->is_pure && has_marker(routine->body->text, "stable"))
		report_hinting(routine, "add /* pure */, or remove /* stable */", "impure-stable",
			       routine->body->span, "a stable function must also be pure");
	add_pragma_globals(routine, "/* pragma:read:", ACCESS_READ);
	add_pragma_globals(routine, "/* pragma:write:", ACCESS_WRITE);
}

/* f() becomes: __called_f++ ? __result_f : (__result_f = f()) */
void remember_stable_call(struct node *call)
{
	const struct node *body = ((const struct routine *)call->meaning)->body;
	struct node *count, *result;

	if (call->kids.count || body->kind != NODE_EMBEDDED || !has_marker(body->text, "stable"))
		return;
	count = node_new(NODE_UNARY, call->span, 1,
			 node_name(call->span, arena_printf("__called_%s", call->text)));
	count->op = OP_POST_INCREMENT;
	result = node_name(call->span, arena_printf("__result_%s", call->text));
	*call = *node_new(
		NODE_CONDITIONAL, call->span, 3, count, result,
		node_new(NODE_ASSIGN, call->span, 2, node_clone(result), node_clone(call)));
}

/* The C may use the arguments of the function that it stands in. */
static void pass_arguments(const struct function *outer, struct function *inner, struct node *call)
{
	vector_each(parameter, &outer->parameters) {
		if (!strstr(inner->body->text, arena_printf("STAP_ARG_%s", parameter->name)))
			continue;
		vector_push(&inner->parameters, *parameter);
		vector_push(&call->kids, node_name(call->span, parameter->name));
	}
}

struct function *outline_embedded(const struct routine *routine, struct node *node)
{
	const char *code = node->kind == NODE_EMBEDDED
				   ? node->text
				   : arena_printf("/* pure */ %s", kid(node, 0)->text);
	struct function *function = arena_new(struct function);

	function->name = "expression";
	function->type = has_marker(code, "string") ? TYPE_STRING : TYPE_LONG;
	function->span = node->span;
	function->body = node_new(NODE_EMBEDDED, node->span, 0);
	function->body->text = arena_printf("STAP_RETURN((%s\n));", code);
	*node = *node_call(node->span, function->name, 0);
	if (routine->function)
		pass_arguments(routine->function, function, node);
	return function;
}
