// SPDX-License-Identifier: GPL-2.0-or-later
/* Propagates pointer types through the script's variables and functions. */
#include <string.h>

#include "translator/variables/lowering.h"

#define DEEPEST_CALL 32

struct pointer_type pointer_type_of(const struct value *value)
{
	struct value referent = value_referent(*value);
	struct pointer_type inferred = { .in_user_space = referent.in_user_space,
					 .problem = referent.problem ?: referent.untyped_because };
	const struct ctype *type;

	if (!referent.type || referent.problem)
		return inferred;
	type = ctype_resolve(referent.type);
	if (type->kind == CTYPE_ARRAY)
		inferred.type = ctype_pointer_to(type->target, NULL);
	else if (ctype_is_record(type) && ctype_resolve(value->type)->kind == CTYPE_REFERENCE)
		inferred.type = ctype_pointer_to(type, NULL);
	else if (type->kind == CTYPE_POINTER && ctype_resolve(type->target)->kind != CTYPE_VOID)
		inferred.type = type;
	return inferred;
}

struct pointer_type pointer_type_of_either(struct pointer_type left, struct pointer_type right,
					   struct span span)
{
	struct pointer_type neither = { 0 };

	if (!left.type || !right.type)
		return left.problem || (left.type && !right.problem) ? left : right;
	if (ctype_same(left.type, right.type) && left.in_user_space == right.in_user_space)
		return left;
	neither.problem =
		diagnostic_hint(diagnostic_new(SEMANTIC_ERROR, "ambiguous-type", span,
					       "after this, a value may be a %s or a %s",
					       ctype_text(left.type), ctype_text(right.type)),
				"say which with @cast(POINTER, \"TYPE\") where it is used");
	return neither;
}

struct value value_carrying(struct node *node, struct pointer_type inferred)
{
	struct value value = value_of_node(node);

	value.type = inferred.type;
	value.in_user_space = inferred.in_user_space;
	value.untyped_because = inferred.problem;
	value.is_script_value = true;
	return value;
}

static const struct pointer_binding *latest(const struct pointer_binding *bindings,
					    const char *name)
{
	while (bindings && strcmp(bindings->name, name) != 0)
		bindings = bindings->earlier;
	return bindings;
}

struct pointer_type pointer_type_of_variable(const struct lowering *lowering, const char *name)
{
	const struct pointer_binding *binding = latest(lowering->bindings, name);
	/* A global has the type that the bodies lowered so far assign to it. */
	const struct pointer_type *inferred =
		binding ? &binding->inferred : name_table_get(&lowering->context->globals, name);

	return inferred ? *inferred : (struct pointer_type){ 0 };
}

static void bind(struct lowering *lowering, const char *name, struct pointer_type inferred)
{
	struct pointer_binding binding = { name, inferred, lowering->bindings };

	lowering->bindings = arena_copy(&binding, sizeof(binding));
}

/* A number with no type, such as 0 or a sum, leaves the variable with the type that it had. */
void assign_pointer_type(struct lowering *lowering, const char *name, struct pointer_type inferred,
			 struct span span)
{
	struct lowering_context *context = lowering->context;
	const struct pointer_type *known = name_table_get(&context->globals, name);
	const char *variable = arena_strndup(name, strcspn(name, "["));

	if (!inferred.type && !inferred.problem)
		return;
	bind(lowering, name, inferred);
	if (!inferred.type || !context->is_users_global(context->program, variable, span))
		return;
	if (known)
		inferred = pointer_type_of_either(*known, inferred, span);
	name_table_put(&context->globals, name, arena_copy(&inferred, sizeof(inferred)));
}

void join_paths(struct lowering *lowering, const struct pointer_binding *common,
		const struct pointer_binding *other, struct span span)
{
	const struct pointer_binding *const paths[] = { lowering->bindings, other };

	lowering->bindings = common;
	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		for (const struct pointer_binding *binding = paths[i]; binding != common;
		     binding = binding->earlier) {
			const struct pointer_binding *on_other_path =
				latest(paths[!i], binding->name);

			if (latest(paths[i], binding->name) == binding &&
			    (!i || latest(common, binding->name) == on_other_path))
				bind(lowering, binding->name,
				     on_other_path
					     ? pointer_type_of_either(binding->inferred,
								      on_other_path->inferred, span)
					     : binding->inferred);
		}
	}
}

struct function_result {
	struct pointer_type inferred;
	bool depends_on_site;
	const struct site *site;
};

static bool returns_something(const struct node *node)
{
	if (!node || node->kind == NODE_RETURN)
		return node;
	vector_each(kid, &node->kids)
		if (returns_something(*kid))
			return true;
	return false;
}

/* Lowers a copy of the function just to see what it returns. A recursive call adds nothing. */
static const struct function_result *result_of(const struct lowering *caller,
					       const struct function *function)
{
	struct lowering_context *context = caller->context;
	const char *key = arena_printf("%p", (const void *)function);
	struct function_result *result = name_table_get(&context->results, key);
	node_list at_entry = { 0 };
	struct lowering lowering = { .session = caller->session,
				     .context = context,
				     .site = caller->site,
				     .at_entry = &at_entry };
	struct node *body;

	if (result && (!result->depends_on_site || result->site == caller->site))
		return result;
	result = arena_new(struct function_result);
	name_table_put(&context->results, key, result);
	if (function->type == TYPE_STRING || context->call_depth > DEEPEST_CALL ||
	    !returns_something(function->body))
		return result;
	body = node_clone(function->body);
	context->call_depth++;
	lower_in_place(&lowering, &body);
	context->call_depth--;
	*result = (struct function_result){ lowering.result, lowering.used_site, caller->site };
	return result;
}

struct pointer_type pointer_type_of_call(struct lowering *lowering, const struct node *call)
{
	function_list functions = lowering->context->find_callees(lowering->context->program, call);
	struct pointer_type inferred = { 0 };

	vector_each(function, &functions) {
		const struct function_result *result = result_of(lowering, *function);

		lowering->used_site |= result->depends_on_site;
		inferred = pointer_type_of_either(inferred, result->inferred, call->span);
	}
	return inferred;
}
