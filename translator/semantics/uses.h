/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For each routine, the set of globals that it, or anything that it calls, uses in some way. */
#ifndef SPILE_SEMANTICS_USES_H
#define SPILE_SEMANTICS_USES_H

#include "translator/semantics/program.h"

struct use_sets {
	const struct program *program;
	size_t words;
	uint64_t **bits; /* by routine; NULL for the empty set */
};

/* Counts the names for which `matters` is true. Valid until the next analyze_calls(). */
struct use_sets gather_uses(const struct program *program,
			    bool (*matters)(const struct node *name));

bool has_use(const struct use_sets *sets, const struct routine *routine,
	     const struct variable *global);

/* In the order of program.globals. */
variable_list used_globals(const struct use_sets *sets, const struct routine *routine);

#endif
