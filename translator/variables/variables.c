// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the variables of a scope and finds their values. */
#include "translator/variables/variables.h"

#include <string.h>

#include "translator/debuginfo/dwarf_types.h"
#include "translator/variables/location.h"

const struct target_variable *variable_named(const variable_list *variables, const char *name)
{
	vector_each(variable, variables)
		if (!strcmp(variable->name, name))
			return variable;
	return NULL;
}

static void declare(variable_list *variables, struct target_variable variable)
{
	struct target_variable *outer;

	if (!variable.name)
		return;
	outer = (struct target_variable *)variable_named(variables, variable.name);
	if (outer)
		*outer = variable;
	else
		vector_push(variables, variable);
}

/*
 * The entry in `block` for a variable of its abstract origin, which is all there is if it is gone.
 */
static Dwarf_Die *instance_of(Dwarf_Die *block, Dwarf_Die *abstract)
{
	die_each_child(child, block)
		if (die_origin(child).addr == abstract->addr)
			return die_keep(child);
	return die_keep(abstract);
}

static bool is_variable(Dwarf_Die *die)
{
	return (dwarf_tag(die) == DW_TAG_variable || dwarf_tag(die) == DW_TAG_formal_parameter) &&
	       !dwarf_hasattr(die, DW_AT_declaration);
}

static void add_block(variable_list *variables, Dwarf_Die *block, uint64_t address, int depth)
{
	Dwarf_Die origin = die_origin(block);
	bool is_instance = origin.addr != block->addr;
	size_t position = 0;

	die_each_child(child, &origin) {
		bool is_parameter = dwarf_tag(child) == DW_TAG_formal_parameter;

		if (is_variable(child))
			declare(variables, (struct target_variable){
						   dwarf_diename(child),
						   is_parameter ? ROLE_PARAMETER : ROLE_LOCAL,
						   .die = is_instance ? instance_of(block, child)
								      : die_keep(child),
						   .position = position });
		position += is_parameter;
	}
	die_each_child(child, block) {
		if (is_instance && dwarf_tag(child) == DW_TAG_variable && is_variable(child) &&
		    !variable_named(variables, dwarf_diename(child) ?: ""))
			declare(variables,
				(struct target_variable){ dwarf_diename(child), ROLE_LOCAL,
							  .die = die_keep(child) });
	}
	die_each_child(child, block)
		if (depth < DIE_DEPTH_LIMIT &&
		    (dwarf_tag(child) == DW_TAG_common_block || die_is_block_at(child, address)))
			add_block(variables, child, address, depth + 1);
}

static void add_place(variable_list *variables, const struct scope *scope)
{
	const struct code_place *place = scope->place;
	const struct ctype *prototype = prototype_of(place);
	size_t position = 0;

	if (!prototype)
		return;
	if (scope->is_return) {
		for (size_t i = 0, count = results_of(place).count; i < count; i++)
			declare(variables,
				(struct target_variable){
					i ? arena_printf("return%zu", i + 1) : "return",
					ROLE_RESULT, .prototype = prototype, .position = i });
	} else if (place->die) {
		add_block(variables, place->die, place->address, 0);
	} else {
		vector_each(parameter, ctype_members(prototype))
			declare(variables,
				(struct target_variable){ parameter->name, ROLE_PARAMETER,
							  .prototype = prototype,
							  .position = position++ });
	}
}

variable_list variables_of(const struct scope *scope)
{
	variable_list variables = { 0 };

	if (!scope)
		return variables;
	if (scope->place)
		add_place(&variables, scope);
	vector_each(provided, &scope->variables) {
		enum variable_role role =
			strcmp(provided->name, "return") ? ROLE_PARAMETER : ROLE_RESULT;

		declare(&variables,
			(struct target_variable){ provided->name,
						  provided->is_hidden ? ROLE_HIDDEN : role,
						  .provided = provided });
	}
	return variables;
}

static void move_to_span(struct node *node, struct span span)
{
	node->span = span;
	vector_each(kid, &node->kids)
		if (*kid)
			move_to_span(*kid, span);
}

/* A type that cannot be found still leaves the number. */
static const struct ctype *provided_type(struct session *session, const struct scope *scope,
					 const struct scope_variable *provided)
{
	struct debuginfo *info = scope->info;

	if (!provided->type_text || !strcmp(provided->type_text, "string"))
		return provided->type;
	if (!info)
		error_free(debuginfo_open_kernel(session, &info));
	return info ? ctype_find(info, provided->type_text) : NULL;
}

static struct value provided_value(struct value value, struct session *session,
				   const struct scope *scope, const struct scope_variable *provided)
{
	struct node *node;

	if (provided->operand)
		return locate_operand(value, scope, provided->operand);
	node = node_clone(provided->value)
		       ?: node_call(value.span, "__argument", 1,
				    node_number(value.span, provided->argument));
	move_to_span(node, value.span);
	value = value_computed(value, provided_type(session, scope, provided), node);
	value.provided = provided;
	return value;
}

static struct value described_value(struct value origin, const struct code_place *place,
				    const struct target_variable *variable)
{
	bool follows_convention = variable->role == ROLE_PARAMETER && place->is_entry &&
				  !place->is_clone &&
				  variable->position < ctype_members(prototype_of(place))->count;
	struct value value;

	origin.type = ctype_of_die(place->info, variable->die);
	if (frame_is_unbuilt_for(place, variable->die))
		return follows_convention
			       ? locate_parameter(origin, place, variable->position)
			       : value_fail(origin, "optimised-out",
					    "%s has no location yet at the first instruction of %s",
					    origin.name, place->function);
	value = locate_by_dwarf(
		origin, place->info,
		variable->role == ROLE_PARAMETER ? code_describing(place, variable->die) : place,
		variable->die);
	/* gcc's callers pass what a function does not use. clang's may not. */
	if (follows_convention && place->is_exported && value_is_optimised_out(&value) &&
	    die_is_from_gcc(place->die) && die_language(place->die) <= LANGUAGE_CXX)
		return locate_parameter(origin, place, variable->position);
	return value;
}

struct value variable_value(struct value origin, struct session *session, const struct scope *scope,
			    const struct target_variable *variable)
{
	struct value value = { .span = origin.span,
			       .name = arena_printf("$%s", variable->name),
			       .in_user_space =
				       scope->info && scope->info->kind == DEBUGINFO_PROGRAM,
			       .ignores_faults = origin.ignores_faults };

	if (scope->place || (variable->provided && variable->provided->operand))
		value.probed = scope->info;
	if (variable->provided)
		return provided_value(value, session, scope, variable->provided);
	if (variable->die)
		return described_value(value, scope->place, variable);
	if (variable->role == ROLE_PARAMETER)
		return locate_parameter(value, scope->place, variable->position);
	return locate_result(value, scope->place, variable->position);
}
