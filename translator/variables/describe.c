// SPDX-License-Identifier: GPL-2.0-or-later
/* The variables that -L lists: those that a handler could read. */
#include "translator/variables/lower.h"
#include "translator/variables/variables.h"

static const char *type_text(const struct target_variable *variable, const struct value *value)
{
	if (variable->provided && (variable->provided->operand || !value->type))
		return variable->provided->type_text ?: "long";
	return ctype_text(value->type);
}

static void describe_scope(struct session *session, const struct scope *scope, unsigned int roles,
			   string_list *descriptions)
{
	variable_list variables = variables_of(scope);

	vector_each(variable, &variables) {
		struct value value = variable_value((struct value){ 0 }, session, scope, variable);

		if (variable->role & roles && !value.problem && !value.guard.is_doubtful &&
		    !value_is_optimised_out(&value))
			vector_push(descriptions, arena_printf("$%s:%s", variable->name,
							       type_text(variable, &value)));
	}
}

string_list describe_site_variables(struct session *session, const struct site *site)
{
	string_list descriptions = { 0 };

	describe_scope(session, site->scope, ROLE_RESULT | ROLE_PARAMETER | ROLE_LOCAL,
		       &descriptions);
	if (site->scope && site->scope->place && site->entry)
		describe_scope(session, site->entry->scope, ROLE_PARAMETER, &descriptions);
	return descriptions;
}
