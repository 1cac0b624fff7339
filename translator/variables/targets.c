// SPDX-License-Identifier: GPL-2.0-or-later
/* $variables, and the operators that name the target's types, variables, memory and registers. */
#include <string.h>

#include "translator/debuginfo/btf.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/variables/enumerators.h"
#include "translator/variables/location.h"
#include "translator/variables/modules.h"
#include "translator/variables/variables.h"

static struct value constant(struct value origin, int64_t number)
{
	return value_computed(origin, ctype_integer(8, true), node_number(origin.span, number));
}

static bool lacks_variables(Dwarf_Die *function)
{
	Dwarf_Die unit = die_source_unit(function);

	die_each_child(child, &unit)
		if (dwarf_tag(child) == DW_TAG_variable ? dwarf_hasattr(child, DW_AT_type)
							: dwarf_tag(child) != DW_TAG_subprogram)
			return false;
	return die_language(function) != LANGUAGE_GO;
}

static struct value fail_unknown_variable(struct lowering *lowering, struct value value,
					  const char *name, const variable_list *variables)
{
	const struct scope *scope = lowering_scope(lowering);
	const struct code_place *place = scope ? scope->place : NULL;
	bool is_result = !strcmp(name, "return");
	string_list names = { 0 };

	value = value_fail(value, "unknown-variable", "there is no %s %s%s", value.name,
			   lowering->site ? "at " : "outside a probe",
			   lowering->site ? lowering->site->name : "");
	vector_each(variable, variables)
		if (variable->role != ROLE_HIDDEN)
			vector_push(&names, variable->name);
	if (is_result && (!scope || !scope->is_return))
		diagnostic_hint(value.problem, "only .return probes have $return");
	else if (place && place->die && lacks_variables(place->die))
		diagnostic_hint(value.problem,
				"the debug information of its file has no variables or types; "
				"compile it with -g, not -g1 or -gline-tables-only");
	else if (is_result && place && (place->die || place->prototype))
		diagnostic_hint(value.problem, "%s returns nothing", place->function);
	else if (!names.count && !place)
		diagnostic_hint(value.problem,
				"stap -L POINT lists the variables of a probe point");
	else
		hint_at_names(value.problem, name, &names, "$");
	if (!place || place->die || (is_result && place->prototype))
		return value;
	diagnostic_hint(value.problem, "%s; %s",
			place->prototype ? "without DWARF only parameters are known"
					 : "no debug information describes this function",
			debuginfo_remedy(place->info)
				?: "it is written in assembly, or was compiled without -g");
	if (!place->prototype)
		diagnostic_hint(value.problem, "%s needs none",
				is_result ? "returnval()"
					  : "long_arg(N), like the other *_arg functions,");
	return value;
}

static const struct code_place *place_of_scope(const struct scope *scope)
{
	return scope->marker_address ? code_place_at(scope->info, scope->marker_address)
				     : scope->place;
}

static bool find_around_marker(struct lowering *lowering, const char *name, struct value *value)
{
	const struct scope *marker = lowering_scope(lowering), *scope;
	const struct code_place *place =
		marker && marker->marker_address ? place_of_scope(marker) : NULL;
	const struct target_variable *variable;
	variable_list variables;

	if (!place)
		return false;
	scope = scope_at(place);
	variables = variables_of(scope);
	variable = variable_named(&variables, name);
	if (variable)
		*value = variable_value(*value, lowering->session, scope, variable);
	return variable;
}

struct value lower_variable(struct lowering *lowering, const struct node *node, const char *name)
{
	const struct scope *scope = lowering_scope(lowering);
	struct value value = lowering_origin(lowering, node, arena_printf("$%s", name)),
		     global = value;
	variable_list variables = variables_of(scope);
	const struct target_variable *variable = variable_named(&variables, name);
	int64_t number;

	if (variable)
		return lower_known_variable(lowering, value, scope, variable);
	if (find_around_marker(lowering, name, &value))
		return value;
	/* Without its type, a symbol that shares a missing local's name would only confuse. */
	if (scope && scope->info && (scope->place || scope->info->kind == DEBUGINFO_PROGRAM)) {
		const struct code_place *place = place_of_scope(scope);

		if (find_global(&global, scope->info, place, name, REFUSE_AMBIGUOUS) &&
		    global.type != &ctype_void)
			return find_enumerator_at(place, name, &number) ? constant(value, number)
									: global;
		if (find_enumerator(scope->info, place, name, &number))
			return constant(value, number);
	}
	return fail_unknown_variable(lowering, value, name, &variables);
}

/*
 * The argument `index` of an operator, if it has one. The parser has checked that it is a string.
 */
static const char *text_argument(const struct node *node, size_t index)
{
	return index < node->kids.count ? node->kids.items[index]->text : NULL;
}

static struct value fail_in_modules(struct value value, const char *tag, const char *what,
				    const module_list *modules, const char *near)
{
	struct debuginfo *first = modules->items[0].info;

	value = value_fail(value, tag, "%s has no %s", modules->items[0].name, what);
	if (near)
		diagnostic_hint(value.problem, "did you mean \"%s\"?", near);
	else if (debuginfo_remedy(first) &&
		 (btf_absence(first) || strcmp(tag, "unknown-type") != 0))
		diagnostic_hint(value.problem, "it has no DWARF debug information; %s",
				debuginfo_remedy(first));
	return value;
}

/* C lets each unit give a name its own meaning, so the probed one is asked first. */
static const struct ctype *find_type(struct lowering *lowering, const struct module *module,
				     const char *name)
{
	const struct scope *scope = module->is_probed ? lowering_scope(lowering) : NULL;
	const struct ctype *type = NULL;

	if (scope && scope->place && scope->place->die)
		type = ctype_find_in_unit(module->info, scope->place->die, name);
	return type ?: ctype_find(module->info, name);
}

static struct value lower_cast(struct lowering *lowering, struct node *node)
{
	const char *name = text_argument(node, 1);
	struct value value =
		lowering_origin(lowering, node, arena_printf("@cast(..., \"%s\")", name));
	module_list modules = modules_named(lowering, text_argument(node, 2), name, &value);
	string_list names;

	lower_in_place(lowering, &node->kids.items[0]);
	vector_each(module, &modules) {
		const struct ctype *type = find_type(lowering, module, name);

		if (!type)
			continue;
		/* A type that is a pointer already describes the number as it is. */
		if (ctype_resolve(type)->kind == CTYPE_POINTER)
			type = ctype_resolve(type)->target;
		value.in_user_space = module->in_user_space;
		value = value_computed(value, ctype_pointer_to(type, NULL), node->kids.items[0]);
		value.is_cast = true;
		return value;
	}
	if (value.problem)
		return value;
	names = ctype_names(modules.items[0].info);
	return fail_in_modules(
		value, "unknown-type", arena_printf("type \"%s\"", name), &modules,
		nearest_name(strrchr(name, ' ') ? strrchr(name, ' ') + 1 : name, &names));
}

static struct value lower_var(struct lowering *lowering, struct node *node)
{
	const char *name = text_argument(node, 0);
	struct value value = lowering_origin(lowering, node, arena_printf("@var(\"%s\")", name));
	const struct scope *scope = node->kids.count == 1 ? lowering_scope(lowering) : NULL;
	variable_list variables = variables_of(scope);
	module_list modules = modules_named(lowering, text_argument(node, 1), NULL, &value);
	string_list names;
	int64_t number;

	if (variable_named(&variables, name))
		return lower_variable(lowering, node, name);
	vector_each(module, &modules) {
		const struct code_place *place =
			scope && module->is_probed ? place_of_scope(scope) : NULL;

		if (find_global(&value, module->info, place, name, TAKE_FIRST))
			return value;
		if (find_enumerator(module->info, place, name, &number))
			return constant(value, number);
	}
	if (value.problem)
		return value;
	names = global_names(modules.items[0].info);
	return fail_in_modules(value, "unknown-variable", arena_printf("variable \"%s\"", name),
			       &modules, strchr(name, '@') ? NULL : nearest_name(name, &names));
}

static struct value lower_enum(struct lowering *lowering, struct node *node)
{
	const char *name = text_argument(node, 0);
	struct value value = lowering_origin(lowering, node, arena_printf("@enum(\"%s\")", name));
	module_list modules = modules_named(lowering, text_argument(node, 1), NULL, &value);
	string_list names;
	int64_t number;

	vector_each(module, &modules)
		if (find_enumerator(module->info,
				    module->is_probed ? place_of_scope(lowering_scope(lowering))
						      : NULL,
				    name, &number))
			return value_of_node(node_number(node->span, number));
	if (value.problem)
		return value;
	names = ctype_enumerator_names(modules.items[0].info);
	return fail_in_modules(value, "unknown-enumerator", arena_printf("enumerator \"%s\"", name),
			       &modules, nearest_name(name, &names));
}

/* With a type's name, the arguments are those of @cast. */
static struct value lower_enumname(struct lowering *lowering, struct node *node)
{
	bool names_type = node->kids.count > 1;
	struct value value = names_type
				     ? lower_cast(lowering, node)
				     : value_referent(lower_value(lowering, node->kids.items[0]));
	const struct ctype *type = &ctype_void;

	if (value.problem)
		return value;
	if (value.type)
		type = ctype_resolve(names_type ? value.type->target : value.type);
	if (type->kind == CTYPE_ENUM)
		return value_of_node(enumerator_name(lowering, type, value_read(value)));
	value = value_fail(value, "not-an-enum", "%s is of no enumeration type", value.name);
	diagnostic_hint(value.problem, "name one, as in @enumname(VALUE, \"enum NAME\")");
	return value;
}

static struct value lower_errno(struct lowering *lowering, struct node *node)
{
	struct value value = lowering_origin(lowering, node, "@errno");
	struct debuginfo *library = probed_c_library(lowering);

	if (!library || !find_global(&value, library, NULL, "errno", TAKE_FIRST))
		return value_fail(
			value, "unknown-variable",
			"@errno is valid only in a probe of a program that uses the C library");
	value.type = ctype_integer(4, true);
	return value;
}

static struct value lower_defined(struct lowering *lowering, struct node *node)
{
	node_list at_entry = { 0 };
	struct lowering trial = *lowering;
	struct value value;
	bool is_defined;

	trial.at_entry = &at_entry;
	trial.skips_bad_variables = false;
	value = lower_value(&trial, node->kids.items[0]);
	is_defined = !tree_problem(value_read(value)) && !value.guard.is_doubtful;
	lowering->used_site |= trial.used_site;
	return value_of_node(node_number(node->span, is_defined));
}

static struct value lower_entry(struct lowering *lowering, struct node *node)
{
	return lower_at_entry(lowering, node->kids.items[0], node->span);
}

static struct value lower_dereference(struct lowering *lowering, struct node *node)
{
	struct value value = lowering_origin(lowering, node, node->text);
	const struct node *size = node->kids.items[0];

	if (size->kind != NODE_NUMBER ||
	    (size->number != 1 && size->number != 2 && size->number != 4 && size->number != 8))
		return value_fail(value, "bad-size", "%s reads 1, 2, 4 or 8 bytes", node->text);
	lower_in_place(lowering, &node->kids.items[1]);
	value.in_user_space = node_is_operator(node, "@uderef");
	return value_in_memory(value, ctype_integer((unsigned int)size->number, false),
			       node->kids.items[1]);
}

static struct value lower_register(struct lowering *lowering, struct node *node)
{
	struct value value = lowering_origin(lowering, node, node->text);
	const struct node *written = node->kids.items[0];
	struct debuginfo *kernel = NULL;
	int number = ABI_NO_REGISTER;

	error_free(debuginfo_open_kernel(lowering->session, &kernel));
	if (kernel && written->kind == NODE_NUMBER)
		number = kernel->abi->dwarf_register((uint64_t)written->number);
	if (number == ABI_NO_REGISTER)
		return value_fail(value, "unknown-register",
				  "%s needs the DWARF number of a register", node->text);
	if (node_is_operator(node, "@uregister"))
		return value_of_node(node_call(node->span, "__user_register", 1,
					       node_number(node->span, number)));
	value.type = ctype_integer(kernel->abi->word_size, true);
	vector_push(&value.pieces,
		    (struct piece){ PIECE_REGISTER, PIECE_WHOLE, .register_number = number });
	return value;
}

bool lower_target_operator(struct lowering *lowering, struct node *node, struct value *value)
{
	static const struct {
		const char *name;
		struct value (*lower)(struct lowering *lowering, struct node *node);
	} operators[] = {
		{ "@cast", lower_cast },	  { "@var", lower_var },
		{ "@enum", lower_enum },	  { "@errno", lower_errno },
		{ "@defined", lower_defined },	  { "@entry", lower_entry },
		{ "@kderef", lower_dereference }, { "@uderef", lower_dereference },
		{ "@enumname", lower_enumname },  { "@kregister", lower_register },
		{ "@uregister", lower_register },
	};

	for (size_t i = 0; i < COUNT_OF(operators); i++) {
		if (node_is_operator(node, operators[i].name)) {
			*value = operators[i].lower(lowering, node);
			return true;
		}
	}
	return false;
}
