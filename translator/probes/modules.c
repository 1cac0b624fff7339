/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel, or the modules, that a probe point is about. */
#include "translator/probes/modules.h"

#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>

#include "translator/kernel/kernel.h"

#define SHORTEST_STEM 3

const char *module_name(const struct debuginfo *info)
{
	if (info->kind != DEBUGINFO_MODULE)
		return NULL;

	char *name = canonical_module_name(lbasename(info->name));

	name[strcspn(name, ".")] = '\0';
	return name;
}

static struct diagnostic *visit_module(const struct request *request, const char *name,
				       module_visitor *visit)
{
	struct debuginfo *info;
	struct error *error = name ? debuginfo_open_module(request->session, name, &info)
				   : debuginfo_open_kernel(request->session, &info);

	if (error)
		return request_error(request, name ? "module" : "kernel",
				     name ? "unknown-module" : "no-debuginfo", error);
	if (!name || !request_has(request, "module"))
		return visit(request, info);

	struct request exact = request_with(request, "module", name);

	return visit(&exact, info);
}

static string_list installed_modules(const struct request *request)
{
	request->session->reads_other_files = true;
	return kernel_module_names(request->session->kernel);
}

static string_list modules_matching(const struct request *request, const char *pattern)
{
	string_list installed = installed_modules(request), matching = { 0 };

	if (!strchr(pattern, '['))
		pattern = canonical_module_name(pattern);
	vector_each(name, &installed)
		if (wildcard_matches(pattern, *name))
			vector_push(&matching, *name);
	return matching;
}

/* Whether they have a first word in common, as "nfs_lookup" has with "nfs" and "nfsv4". */
static bool is_named_like(const char *module, const char *symbol)
{
	symbol += strspn(symbol, "_");

	size_t module_word = strcspn(module, "_"), symbol_word = strcspn(symbol, "_*?[");
	size_t shorter = module_word < symbol_word ? module_word : symbol_word;

	return (shorter >= SHORTEST_STEM || module_word == symbol_word) &&
	       strncmp(module, symbol, shorter) == 0;
}

static bool is_loaded(const struct kernel *kernel, const char *module)
{
	return kernel->is_running &&
	       access(arena_printf("/sys/module/%s/initstate", module), F_OK) == 0;
}

void for_each_likely_module(const struct request *request, const char *symbol,
			    module_visitor *visit)
{
	struct kernel *kernel = request->session->kernel;
	string_list installed = installed_modules(request);

	vector_each(name, &installed)
		if (is_named_like(*name, symbol) || is_loaded(kernel, *name))
			visit_module(request, *name, visit);
}

static struct diagnostic *no_such_module(const struct request *request, const char *pattern)
{
	struct kernel *kernel = request->session->kernel;
	string_list installed = installed_modules(request);
	struct diagnostic *problem =
		request_problem(request, "module", "unknown-module",
				"no module of kernel %s matches '%s'", kernel->release, pattern);

	if (!suggest(problem, pattern, &installed))
		diagnostic_hint(problem, "if it is built in, write kernel in place of module(...); "
					 "if it is not installed, give the path of its .ko file");
	return problem;
}

/* Nothing says which of the kernel's code came from a built-in module, so no pattern will do. */
static bool is_exact_and_built_in(const struct request *request, const char *module)
{
	const char *name = request_string(request, "function") ?: request_string(request, "trace") ?: request_string(request, "tracepoint");

	return name && !has_wildcards(name) &&
	       kernel_has_built_in(request->session->kernel, module);
}

struct diagnostic *for_each_module(const struct request *request, module_visitor *visit)
{
	const char *pattern = request_string(request, "module");
	struct diagnostic *first_problem = NULL;

	if (!pattern || strchr(pattern, '/'))
		return visit_module(request, pattern, visit);
	if (strcmp(pattern, "kernel") == 0)
		return visit_module(request, NULL, visit);

	string_list names = modules_matching(request, pattern);

	if (!names.count && is_exact_and_built_in(request, pattern))
		return visit_module(request, NULL, visit);
	vector_each(name, &names)
		keep_first(&first_problem, visit_module(request, *name, visit));
	return names.count ? first_problem : no_such_module(request, pattern);
}
