// SPDX-License-Identifier: GPL-2.0-or-later
/* What has no purpose: empty probes, unset variables and unused arguments. */
#include <string.h>

#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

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

static void warn_of_variable(struct program *program, const struct variable *variable,
			     const variable_list *locals)
{
	struct diagnostic *warning;
	string_list names = { 0 };
	const char *suggestion;

	if (!variable->reads || variable->is_ever_assigned || !is_users(variable->span))
		return;
	warning = diagnostic_new(WARNING, "never-assigned", variable->span,
				 "never-assigned %s variable '%s'",
				 variable->global ? "global" : "local", variable->name);
	if (may_suggest(program)) {
		add_assigned_names(&names, locals);
		add_assigned_names(&names, &program->globals);
	}
	suggestion = nearest_name(variable->name, &names);
	if (suggestion)
		diagnostic_hint(warning, "did you mean '%s'?", suggestion);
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
			warn_of_variable(program, *local, &(*routine)->locals);
	}
	vector_each(global, &program->globals)
		if (!(*global)->global->initial && !is_set_by_option(program, *global))
			warn_of_variable(program, *global, &(variable_list){ 0 });
}

/* One that looks like a limit is probably a flag that lacks its -D, or came too late. */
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
		warning = diagnostic_new(WARNING, "unused-argument", (struct span){ 0 },
					 "unused command line option $%zu/@%zu, '%s'", i + 1, i + 1,
					 argument);
		if (is_limit_name(define, strcspn(define, "=")))
			diagnostic_hint(warning, "it sets no limit: write -D%s, before the script",
					define);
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
	return is_empty_block(point->handler->body) && (point->is_entry || !keeps_empty);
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
