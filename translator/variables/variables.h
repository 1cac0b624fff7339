/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The variables that a scope or an object has, by name. */
#ifndef SPILE_VARIABLES_VARIABLES_H
#define SPILE_VARIABLES_VARIABLES_H

#include "translator/variables/value.h"

enum variable_role {
	ROLE_PARAMETER = 0x1,
	ROLE_LOCAL = 0x2,
	ROLE_RESULT = 0x4,
	ROLE_HIDDEN = 0x8,
};

struct target_variable {
	const char *name; /* without the "$" */
	enum variable_role role;
	/* One of these three says where it is. */
	const struct scope_variable *provided;
	Dwarf_Die *die;
	const struct ctype *prototype;
	size_t position; /* of a parameter in its function's prototype */
};

typedef VECTOR(struct target_variable) variable_list;

/* In order of declaration, without those that inner blocks hide. `scope` may be NULL. */
variable_list variables_of(const struct scope *scope);
const struct target_variable *variable_named(const variable_list *variables, const char *name);

/* `origin` gives the span, and whether faults are ignored. */
struct value variable_value(struct value origin, struct session *session, const struct scope *scope,
			    const struct target_variable *variable);

/* What to do if several source files have a variable of the name, and nothing says which. */
enum ambiguity {
	REFUSE_AMBIGUOUS,
	TAKE_FIRST, /* with a warning */
};

/*
 * A global or file-static variable, written "NAME" or "NAME@FILE". One in the unit of `place`,
 * which may be NULL, is preferred. False if there is none.
 */
bool find_global(struct value *value, struct debuginfo *info, const struct code_place *place,
		 const char *text, enum ambiguity ambiguity);
string_list global_names(struct debuginfo *info);

#endif
