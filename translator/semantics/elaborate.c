// SPDX-License-Identifier: GPL-2.0-or-later
/* The order of pass 2's steps. Those that look for errors all run, so that one run shows many. */
#include "translator/semantics/passes.h"
#include "translator/semantics/scopes.h"

static const struct step {
	const char *name;
	void (*run)(struct program *program);
	enum {
		IF_CLEAN,
		AFTER_ERRORS
	} when;
} steps[] = {
	{ "limits", read_limits, AFTER_ERRORS },
	/* Aliases are expanded, target expressions lowered, and every name has a meaning. */
	{ "instantiate", instantiate_probes, AFTER_ERRORS },
	{ "find unused arguments", warn_of_unused_arguments, IF_CLEAN },
	/* As in SystemTap, unused code is not typed, but a branch that a constant rules out is. */
	{ "drop unused code", drop_unused_code, AFTER_ERRORS },
	{ "call the runtime for @perf", call_for_counters, AFTER_ERRORS },
	{ "infer types", infer_types, AFTER_ERRORS },
	{ "fold constants", fold_program, AFTER_ERRORS },
	{ "drop unused code", drop_unused_code, AFTER_ERRORS },
	{ "call the runtime for @entry", call_for_saved_values, AFTER_ERRORS },
	{ "find unassigned variables", warn_of_unassigned, IF_CLEAN },
	{ "export profiles", export_profiles, IF_CLEAN },
	{ "display unread globals", display_unread_globals, IF_CLEAN },
	{ "infer types", infer_types, IF_CLEAN },
	/* What remains can be translated. */
	{ "check", check_program, AFTER_ERRORS },
	{ "drop empty probes", drop_empty_probes, IF_CLEAN },
	{ "merge handlers", merge_handlers, IF_CLEAN },
	{ "plan locks", plan_locks, IF_CLEAN },
	{ "defer timers", defer_timers, IF_CLEAN },
	{ "plan nesting", plan_nesting, IF_CLEAN },
};

struct program *program_new(struct session *session, const script_list *scripts)
{
	struct program *program = arena_new(struct program);

	program->session = session;
	program->scripts = scripts;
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
		if (program->has_failed && steps[i].when == IF_CLEAN)
			continue;
		session_log(session, PASS_ELABORATE, 3, "Pass 2: %s", steps[i].name);
		steps[i].run(program);
		program->has_failed = diagnostic_error_count();
	}
	if (program->has_failed)
		return NULL;
	list_objects(program);
	return program;
}

const string_list *program_objects(const struct program *program)
{
	return &program->objects;
}

unsigned int program_capabilities(const struct program *program)
{
	unsigned int capabilities =
		program->session->options.json ? SP_CAPABILITY_BIT(SP_CAP_JSON) : 0;

	if (program->session->options.profile.interval)
		capabilities |= SP_CAPABILITY_BIT(SP_CAP_PROFILE_SERIES);
	vector_each(routine, &program->routines)
		if ((*routine)->binding)
			capabilities |= (*routine)->binding->capabilities;
	return capabilities;
}

static bool has_kprobe_before_return(const struct routine *handler)
{
	vector_each(point, &handler->points)
		if ((*point)->site->provider == PROVIDER_KPROBE &&
		    (*point)->site->pairing.role != SP_ROLE_RETURN)
			return true;
	return false;
}

bool kprobes_use_registers(const struct program *program)
{
	vector_each(handler, &program->handlers)
		if ((*handler)->effects & EFFECT_USES_REGISTERS &&
		    has_kprobe_before_return(*handler))
			return true;
	return false;
}

bool program_takes_stacks(const struct program *program)
{
	return program_capabilities(program) & SP_CAPABILITY_BIT(SP_CAP_STACK);
}
