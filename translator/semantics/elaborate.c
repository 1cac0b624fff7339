// SPDX-License-Identifier: GPL-2.0-or-later
/* The order of pass 2's steps. Each may rely on all before it having found no error. */
#include <string.h>

#include "translator/semantics/passes.h"
#include "translator/semantics/scopes.h"
#include "translator/variables/lower.h"

static const struct step {
	const char *name;
	void (*run)(struct program *program);
} steps[] = {
	{ "limits", read_limits },
	/* Aliases are expanded, target expressions lowered, and every name has a meaning. */
	{ "instantiate", instantiate_probes },
	{ "find misplaced limits", warn_of_misplaced_limits },
	/* As in SystemTap, unused code is never typed, but a branch that a constant rules out is.
	 */
	{ "drop unused code", drop_unused_code },
	{ "infer types", infer_types },
	{ "fold constants", fold_program },
	{ "drop unused code", drop_unused_code },
	{ "find unassigned variables", warn_of_unassigned },
	{ "export profiles", export_profiles },
	{ "display unread globals", display_unread_globals },
	{ "infer types", infer_types },
	/* What remains can be translated. */
	{ "check", check_program },
	{ "drop empty probes", drop_empty_probes },
	{ "merge handlers", merge_handlers },
	{ "plan locks", plan_locks },
	{ "plan nesting", plan_nesting },
};

struct program *program_new(struct session *session, const script_list *scripts)
{
	struct program *program = arena_new(struct program);

	program->session = session;
	program->scripts = scripts;
	lower_use_scripts(session, scripts);
	scopes_open(program);
	return program;
}

static void list_objects(struct program *program)
{
	struct name_table listed = { 0 };

	vector_each(point, &program->points) {
		const char *object = (*point)->site->object;

		if (object && !name_table_get(&listed, object)) {
			name_table_put(&listed, object, object);
			vector_push(&program->objects, object);
		}
	}
}

struct program *elaborate(struct session *session, const script_list *scripts)
{
	struct program *program = program_new(session, scripts);

	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		session_log(session, PASS_ELABORATE, 3, "Pass 2: %s", steps[i].name);
		steps[i].run(program);
		if (diagnostic_error_count())
			return NULL;
	}
	list_objects(program);
	return program;
}

const string_list *program_objects(const struct program *program)
{
	return &program->objects;
}

bool program_takes_stacks(const struct program *program)
{
	vector_each(routine, &program->routines) {
		if (!(*routine)->binding)
			continue;
		vector_each(need, &(*routine)->binding->needs)
			if (!strcmp(*need, "stack"))
				return true;
	}
	return false;
}
