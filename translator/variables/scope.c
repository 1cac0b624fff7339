// SPDX-License-Identifier: GPL-2.0-or-later
/* Scopes, as providers build them. */
#include "translator/variables/scope.h"

#include <string.h>

struct scope *scope_new(struct debuginfo *info)
{
	struct scope *scope = arena_new(struct scope);

	scope->info = info;
	return scope;
}

struct scope *scope_at(const struct code_place *place)
{
	struct scope *scope = scope_new(place->info);

	scope->place = place;
	return scope;
}

struct scope *scope_at_return(const struct code_place *function)
{
	struct scope *scope = scope_at(function);

	scope->is_return = true;
	return scope;
}

void scope_add(struct scope *scope, struct scope_variable variable)
{
	variable.is_hidden |= variable.name[0] == '$';
	vector_push(&scope->variables, variable);
}

void scope_add_arguments(struct scope *scope, const struct ctype *prototype)
{
	unsigned int index = 0;

	vector_each(parameter, ctype_members(prototype)) {
		scope_add(scope,
			  (struct scope_variable){
				  .name = parameter->name ?: arena_printf("arg%u", index + 1),
				  .type = parameter->type,
				  .argument = index });
		index++;
	}
}

static bool starts_with_size(const char *text)
{
	size_t length = strspn(text, "-0123456789f");

	return length && text[length] == '@';
}

/* Intel's operands have spaces in them, and Arm's between brackets. The oldest have no size. */
static size_t operand_length(const char *text)
{
	bool has_sizes = starts_with_size(text), in_brackets = false;
	size_t length = 0;

	for (; text[length]; length++) {
		in_brackets = text[length] == '[' || (in_brackets && text[length] != ']');
		if (text[length] == ' ' && !in_brackets &&
		    (!has_sizes || starts_with_size(text + length + 1) ||
		     strchr(" ", text[length + 1])))
			break;
	}
	return length;
}

void scope_add_operands(struct scope *scope, const char *operands)
{
	for (unsigned int number = 1; *(operands += strspn(operands, " ")); number++) {
		size_t length = operand_length(operands);

		scope_add(scope,
			  (struct scope_variable){ .name = arena_printf("arg%u", number),
						   .operand = arena_strndup(operands, length) });
		operands += length;
	}
}
