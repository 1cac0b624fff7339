// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows what numbers point to through the script's variables and functions. */
#include <string.h>

#include "lib/util/name_table.h"
#include "translator/variables/lowering.h"

#define DEEPEST_CALL 32

/* A global has whatever the bodies that were lowered so far assign to it. */
static struct name_table globals;

struct carried_type carried_by(const struct value *value)
{
	struct value referent = value_referent(*value);
	struct carried_type carried = { .in_user_space = referent.in_user_space,
					.problem = referent.problem ?: referent.untyped_because };
	const struct ctype *type;

	if (!referent.type || referent.problem)
		return carried;
	type = ctype_resolve(referent.type);
	if (type->kind == CTYPE_ARRAY)
		carried.type = ctype_pointer_to(type->target, NULL);
	else if (type->kind == CTYPE_POINTER && ctype_resolve(type->target)->kind != CTYPE_VOID)
		carried.type = type;
	return carried;
}

struct carried_type carried_by_either(struct carried_type left, struct carried_type right,
				      struct span span)
{
	struct carried_type neither = { 0 };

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

struct value value_carrying(struct node *node, struct carried_type carried)
{
	struct value value = value_of_node(node);

	value.type = carried.type;
	value.in_user_space = carried.in_user_space;
	value.untyped_because = carried.problem;
	value.is_script_value = true;
	return value;
}

static const struct carried_assignment *latest(const struct carried_assignment *bindings,
					       const char *name)
{
	while (bindings && strcmp(bindings->name, name) != 0)
		bindings = bindings->earlier;
	return bindings;
}

struct carried_type carried_by_variable(const struct lowering *lowering, const char *name)
{
	const struct carried_assignment *binding = latest(lowering->bindings, name);
	const struct carried_type *carried =
		binding ? &binding->carried : name_table_get(&globals, name);

	return carried ? *carried : (struct carried_type){ 0 };
}

static void bind(struct lowering *lowering, const char *name, struct carried_type carried)
{
	struct carried_assignment binding = { name, carried, lowering->bindings };

	lowering->bindings = arena_copy(&binding, sizeof(binding));
}

/* A number with no type, such as 0 or a sum, leaves the variable with the type that it had. */
void carry_into_variable(struct lowering *lowering, const char *name, struct carried_type carried,
			 struct span span)
{
	const struct carried_type *known = name_table_get(&globals, name);

	if (!carried.type && !carried.problem)
		return;
	bind(lowering, name, carried);
	if (!carried.type || !is_users_global(arena_strndup(name, strcspn(name, "["))))
		return;
	if (known)
		carried = carried_by_either(*known, carried, span);
	name_table_put(&globals, name, arena_copy(&carried, sizeof(carried)));
}

void join_paths(struct lowering *lowering, const struct carried_assignment *common,
		const struct carried_assignment *other, struct span span)
{
	const struct carried_assignment *const paths[] = { lowering->bindings, other };

	lowering->bindings = common;
	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		for (const struct carried_assignment *binding = paths[i]; binding != common;
		     binding = binding->earlier) {
			const struct carried_assignment *rival = latest(paths[!i], binding->name);

			if (latest(paths[i], binding->name) == binding &&
			    (!i || latest(common, binding->name) == rival))
				bind(lowering, binding->name,
				     rival ? carried_by_either(binding->carried, rival->carried,
							       span)
					   : binding->carried);
		}
	}
}

struct function_result {
	struct carried_type carried;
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
	static struct name_table results;
	static int depth;
	const char *key = arena_printf("%p", (const void *)function);
	struct function_result *result = name_table_get(&results, key);
	node_list at_entry = { 0 };
	struct lowering lowering = { caller->session, caller->site, &at_entry, .bindings = NULL };
	struct node *body;

	if (result && (!result->depends_on_site || result->site == caller->site))
		return result;
	result = arena_new(struct function_result);
	name_table_put(&results, key, result);
	if (function->type == TYPE_STRING || depth > DEEPEST_CALL ||
	    !returns_something(function->body))
		return result;
	body = node_clone(function->body);
	depth++;
	lower_in_place(&lowering, &body);
	depth--;
	*result = (struct function_result){ lowering.result, lowering.used_site, caller->site };
	return result;
}

struct carried_type carried_by_call(struct lowering *lowering, const struct node *call)
{
	definition_list functions = definitions_called_by(lowering->session, call);
	struct carried_type carried = { 0 };

	vector_each(function, &functions) {
		const struct function_result *result = result_of(lowering, *function);

		lowering->used_site |= result->depends_on_site;
		carried = carried_by_either(carried, result->carried, call->span);
	}
	return carried;
}
