// SPDX-License-Identifier: GPL-2.0-or-later
/* Warns of what has no effect: empty probes, unset variables and unused arguments. */
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/process.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"
#include "translator/syntax/library.h"

static bool is_set_by_option(const struct program *program, const struct variable *global)
{
	size_t length = strlen(global->name);

	vector_each(setting, &program->session->options.global_settings)
		if (!strncmp(*setting, global->name, length) && (*setting)[length] == '=')
			return true;
	return false;
}

static void add_assigned_names(string_list *names, const variable_list *variables)
{
	vector_each(variable, variables)
		if ((*variable)->is_ever_assigned)
			vector_push(names, (*variable)->name);
}

static bool is_function_without_parameters(struct program *program, const char *name)
{
	script_list scripts = library_find(program->session, LIBRARY_FUNCTION, name);

	vector_each(script, &scripts)
		vector_each(function, &(*script)->functions)
			if (!strcmp((*function)->name, name) && !(*function)->parameters.count &&
			    !(*function)->is_private)
				return true;
	return false;
}

static bool handles_returns(const struct routine *routine)
{
	vector_each(point, &routine->program->points)
		if ((*point)->handler == routine)
			return (*point)->site->entry || (*point)->is_entry;
	return false;
}

/* `routine` is NULL for a global. */
static void suggest_for_unassigned(struct diagnostic *warning, struct program *program,
				   const struct routine *routine, const char *name)
{
	/* The kernel and other tracers call it "comm". */
	const char *function = strcmp(name, "comm") == 0 ? "execname" : name, *nearest;
	string_list names = { 0 };

	if (routine)
		add_assigned_names(&names, &routine->locals);
	add_assigned_names(&names, &program->globals);
	nearest = nearest_name(name, &names);
	if (routine && is_function_without_parameters(program, function))
		diagnostic_hint(warning, "did you mean the function %s()?", function);
	else if (nearest)
		diagnostic_hint(warning, "did you mean '%s'?", nearest);
	else if (routine && handles_returns(routine))
		diagnostic_hint(
			warning,
			"a return probe reads an argument with @entry($%s), or a string with @entry(user_string($%s))",
			name, name);
}

static void warn_of_variable(struct program *program, const struct routine *routine,
			     const struct variable *variable)
{
	struct diagnostic *warning;

	if (!variable->reads || variable->is_ever_assigned || !is_users(variable->span))
		return;
	warning = diagnostic_new(WARNING, "never-assigned", variable->span,
				 "never-assigned %s variable '%s'",
				 variable->global ? "global" : "local", variable->name);
	if (may_suggest(program))
		suggest_for_unassigned(warning, program, routine, variable->name);
	report(program, warning);
}

void warn_of_unassigned(struct program *program)
{
	if (program->session->options.no_warnings)
		return;
	vector_each(routine, &program->routines) {
		const struct function *function = (*routine)->function;

		if (function && is_users(function->span) && is_empty_block((*routine)->body) &&
		    !program->session->options.unoptimized)
			report(program,
			       diagnostic_new(WARNING, "no-effect", function->span,
					      "side-effect-free function '%s'", function->name));
		vector_each(local, &(*routine)->locals)
			warn_of_variable(program, *routine, *local);
	}
	vector_each(global, &program->globals)
		if (!(*global)->global->initial && !is_set_by_option(program, *global))
			warn_of_variable(program, NULL, *global);
}

/* An argument that looks like a limit or a program probably lacks its flag. */
void warn_of_unused_arguments(struct program *program)
{
	const struct session *session = program->session;
	const string_list *arguments = &session->options.script_arguments;

	for (size_t i = 0; i < arguments->count; i++) {
		const char *argument = arguments->items[i];
		const char *define = argument + (strncmp(argument, "-D", 2) == 0 ? 2 : 0);
		struct diagnostic *warning;

		if (session->used_arguments[i])
			continue;

		AUTO_FREE char *command = process_find_program(argument);

		warning = diagnostic_new(WARNING, "unused-argument", (struct span){ 0 },
					 "unused command line option $%zu/@%zu, '%s'", i + 1, i + 1,
					 argument);
		if (is_limit_name(define, strcspn(define, "=")))
			diagnostic_hint(warning, "it sets no limit: write -D%s, before the script",
					define);
		else if (command)
			diagnostic_hint(warning, "to run and trace it, write -c %s", argument);
		diagnostic_report(warning);
	}
}

/* A script of nothing but "probe POINT {}" is a trial of whether the points can be probed. */
static bool is_trial(const struct program *program)
{
	vector_each(each, program->scripts) {
		const struct script *script = *each;

		if (script->functions.count || script->globals.count || script->aliases.count)
			return false;
		vector_each(probe, &script->probes)
			if (!is_empty_block((*probe)->body))
				return false;
	}
	return true;
}

static bool is_idle(const struct point *point, bool keeps_empty)
{
	return is_empty_block(point->handler->body) && (point->is_entry || !keeps_empty) &&
	       point->site->provider != PROVIDER_COUNTER;
}

void drop_empty_probes(struct program *program)
{
	const struct options *options = &program->session->options;
	bool keeps_empty = options->unoptimized || options->timing || is_trial(program);
	const struct routine *warned = NULL;
	size_t kept = 0;

	vector_each(each, &program->points) {
		struct point *point = *each;

		if (!is_idle(point, keeps_empty)) {
			program->points.items[kept++] = point;
		} else if (!point->is_entry && is_users(point->handler->first_use) &&
			   (!warned || warned->probe != point->handler->probe)) {
			warned = point->handler;
			report(program,
			       diagnostic_new(WARNING, "empty-probe", warned->first_use,
					      "Probe '%s' has been elided: it does nothing",
					      point->name));
		}
	}
	program->points.count = kept;
	if (!kept)
		report(program,
		       diagnostic_hint(
			       error_in(NULL, "no-probes", (struct span){ 0 }, "no probes found"),
			       "a script needs a probe that matches and does something"));
}
