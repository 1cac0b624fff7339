/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a name means in a given file. Private definitions come first, then the user's, then the
 * library's. A library file whose definition is used joins the program, with its probes.
 */
#ifndef SPILE_SEMANTICS_SCOPES_H
#define SPILE_SEMANTICS_SCOPES_H

#include "translator/semantics/program.h"

/* The functions that one call may run, in the order in which "next" tries them. */
struct overloads {
	function_list functions;

	/* Left by instantiation. */
	bool is_explored, uses_site;
	VECTOR(struct overloads *) callers;
	struct routine *instance;
	const void *instance_context; /* for which `instance` was specialised */
};

struct alias {
	const struct script *script;
	const struct probe *definition;
	const struct probe_point *name;
};

typedef VECTOR(struct alias) alias_list;

void scopes_open(struct program *program);
void use_script(struct program *program, const struct script *script);

/* Each script of the program once, as it joins; NULL when there is no other for now. */
const struct script *next_used_script(struct program *program);

/* NULL if no function has the call's name and number of arguments. */
struct overloads *find_overloads(struct program *program, const struct node *call);
function_list find_callees(struct program *program, const struct node *call);
struct diagnostic *explain_unknown_call(struct program *program, const struct routine *caller,
					const struct node *call);

/* NULL if no global of that name can be seen from `place`. */
struct variable *find_script_global(struct program *program, const char *name, struct span place);
bool is_users_global(struct program *program, const char *name, struct span place);

/* The aliases whose first component matches a glob pattern; the user's come first. */
alias_list find_aliases(struct program *program, const char *pattern);
/* Those among which the aliases for a point, or for its first few components, must be. */
alias_list find_alias_candidates(struct program *program, const struct probe_point *point);
string_list alias_first_names(struct program *program);

#endif
