/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tracepoints of the kernel and its modules. */
#include <spile/providers/tracepoint.h>
#include <string.h>

#include "translator/debuginfo/declarations.h"
#include "translator/probes/modules.h"
#include "translator/debuginfo/trace_systems.h"
#include "translator/variables/scope.h"

/* The form .tracepoint differs in having no system, and numbers for its arguments' names. */
static bool is_positional(const struct request *request)
{
	return request_has(request, "tracepoint");
}

static const char *component_of(const struct request *request)
{
	return is_positional(request) ? "tracepoint" : "trace";
}

/* The two halves of "SYSTEM:NAME". */
static const char *system_pattern(const struct request *request)
{
	const char *text = request_string(request, component_of(request)),
		   *colon = strchr(text, ':');

	return colon ? arena_strndup(text, colon - text) : NULL;
}

static const char *name_pattern(const struct request *request)
{
	const char *text = request_string(request, component_of(request)),
		   *colon = strchr(text, ':');

	return colon ? colon + 1 : text;
}

static bool fits_in_words(const ctype_member_list *arguments)
{
	vector_each(argument, arguments)
		if (ctype_size(argument->type) > sizeof(uint64_t))
			return false;
	return arguments->count <= SP_TRACEPOINT_ARGUMENTS;
}

static void add_tracepoint(const struct request *request, struct debuginfo *info,
			   const struct tracepoint *tracepoint, const char *system)
{
	const char *name = tracepoint->name;
	struct request exact = request_with(request, component_of(request),
					    system ? arena_printf("%s:%s", system, name) : name);
	struct scope *scope = scope_new(info);
	struct site *site = add_site(&exact, PROVIDER_TRACEPOINT, SITE_ATOMIC);

	site->tracepoint = (struct sp_tracepoint_point){
		.name = name,
		.module = module_name(info),
		.argument_count = ctype_members(tracepoint->prototype)->count,
		.from_wildcard = is_pattern(request_string(request, component_of(request))),
	};
	scope_add_arguments(scope, tracepoint->prototype);
	for (unsigned int i = 0; is_positional(request) && i < scope->variables.count; i++)
		scope->variables.items[i].name = arena_printf("arg%u", i + 1);
	add_text_variable(scope, "$name", name);
	add_text_variable(scope, "$system", system ? system : "");
	site->scope = scope;
	site->object = info->name;
}

static struct diagnostic *add_tracepoints(const struct request *request, struct debuginfo *info)
{
	const char *wanted_system = system_pattern(request);
	tracepoint_list found = { 0 };
	struct error *error = debuginfo_tracepoints(info, name_pattern(request), &found);

	if (error)
		return request_error(request, component_of(request), "no-debuginfo", error);
	vector_each(tracepoint, &found) {
		const char *system = trace_system_of(info, tracepoint->name);
		/* Where the system is not known, a name that is written out is enough. */
		bool is_wanted = !wanted_system ||
				 wildcard_matches(wanted_system, system ? system : "") ||
				 (!system && !is_pattern(name_pattern(request)));

		if (is_wanted && fits_in_words(ctype_members(tracepoint->prototype)))
			add_tracepoint(request, info, tracepoint,
				       is_positional(request) ? NULL : system);
	}
	return NULL;
}

static struct diagnostic *no_match(const struct request *request)
{
	const char *name = name_pattern(request);
	struct diagnostic *problem = request_problem(
		request, component_of(request), "no-match", "no match for tracepoint '%s'",
		request_string(request, component_of(request)));
	tracepoint_list all = { 0 };
	string_list names = { 0 };
	struct debuginfo *kernel = NULL;

	if (request->point.optional)
		return problem;
	if (wildcard_matches("sys_enter_?*", name) || wildcard_matches("sys_exit_?*", name))
		return diagnostic_hint(problem, "write syscall.NAME or syscall.NAME.return");
	error_free(debuginfo_open_kernel(request->session, &kernel));
	if (kernel)
		error_free(debuginfo_tracepoints(kernel, "*", &all));
	vector_each(tracepoint, &all)
		vector_push(&names, tracepoint->name);

	const char *system = kernel ? trace_system_of(kernel, name) : NULL;

	if (system)
		return diagnostic_hint(problem, "did you mean '%s:%s'?", system, name);
	if (!suggest(problem, name, &names))
		diagnostic_hint(problem,
				"if a module defines it, write module(\"NAME\").trace(...); "
				"stap -l 'kernel.trace(\"*\")' lists the others");
	return problem;
}

static struct diagnostic *resolve(const struct request *request)
{
	size_t count_before = request->sites->count;
	struct diagnostic *problem = require_config(request, "CONFIG_TRACEPOINTS");
	const char *system = system_pattern(request), *name = name_pattern(request);

	if (!problem)
		problem = for_each_module(request, add_tracepoints);
	if (problem)
		return problem;
	if (request_has(request, "kernel") &&
	    (request->sites->count == count_before || is_pattern(system ? system : name)))
		for_each_likely_module(request, system && !is_pattern(system) ? system : name,
				       add_tracepoints);
	/* The module may be named after the subsystem alone, as sunrpc is for rpc_task_begin. */
	if (request->sites->count == count_before && request_has(request, "kernel") && !system &&
	    (system = likely_trace_system(request->session, name)))
		for_each_likely_module(request, system, add_tracepoints);
	return request->sites->count > count_before ? NULL : no_match(request);
}

const struct probe_kind tracepoint_probes = {
	.forms =
		(const char *const[]){ "{kernel,module(string)}.{trace,tracepoint}(string)", NULL },
	.resolve = resolve,
};
