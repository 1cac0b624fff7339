/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the kinds of probe share: reading a request, refusing it, and making its sites. */
#include "translator/probes/kind.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "translator/kernel/kernel.h"
#include "translator/variables/scope.h"

const struct component *request_component(const struct request *request, const char *name)
{
	vector_each(component, &request->point.components)
		if (strcmp(component->name, name) == 0)
			return component;
	return NULL;
}

bool request_has(const struct request *request, const char *name)
{
	return request_component(request, name) != NULL;
}

static const struct node *argument_of(const struct request *request, const char *name,
				      enum node_kind kind)
{
	const struct component *component = request_component(request, name);

	if (!component || !component->argument || component->argument->kind != kind)
		return NULL;
	return component->argument;
}

const char *request_string(const struct request *request, const char *name)
{
	const struct node *argument = argument_of(request, name, NODE_STRING);

	return argument ? argument->text : NULL;
}

int64_t request_number(const struct request *request, const char *name, int64_t fallback)
{
	const struct node *argument = argument_of(request, name, NODE_NUMBER);

	return argument ? argument->number : fallback;
}

int64_t request_define(const struct request *request, const char *name, int64_t fallback)
{
	size_t length = strlen(name);
	int64_t value = fallback;

	vector_each(define, &request->session->options.defines)
		if (strncmp(*define, name, length) == 0 && (*define)[length] == '=')
			value = strtoll(*define + length + 1, NULL, 0);
		else if (strcmp(*define, name) == 0)
			value = 1;
	return value;
}

struct request request_with(const struct request *request, const char *name, const char *argument)
{
	struct request copy = *request;
	const struct component *changed = request_component(request, name);

	memset(&copy.point.components, 0, sizeof(copy.point.components));
	vector_each(original, &request->point.components) {
		struct component component = *original;

		if (original == changed)
			component.argument = node_string(component.span, argument);
		vector_push(&copy.point.components, component);
	}
	return copy;
}

static struct span span_of(const struct request *request, const char *name)
{
	const struct component *component = request_component(request, name);
	struct span span = component ? component->span : request->point.span;

	if (!span.origin)
		span.origin = request->point.span.origin;
	return span;
}

struct diagnostic *request_problem(const struct request *request, const char *name, const char *tag,
				   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const char *message = arena_vprintf(format, arguments);
	va_end(arguments);
	return diagnostic_new(SEMANTIC_ERROR, tag, span_of(request, name), "%s", message);
}

struct diagnostic *request_error(const struct request *request, const char *name, const char *tag,
				 struct error *error)
{
	return diagnostic_from_error(tag, span_of(request, name), error);
}

struct diagnostic *refuse(struct diagnostic *problem)
{
	diagnostic_report(problem);
	return problem;
}

void keep_first(struct diagnostic **first, struct diagnostic *problem)
{
	if (!*first)
		*first = problem;
}

bool suggest(struct diagnostic *problem, const char *name, const string_list *candidates)
{
	const char *nearest = nearest_name(name, candidates);

	if (nearest)
		diagnostic_hint(problem, "did you mean '%s'?", nearest);
	return nearest != NULL;
}

struct diagnostic *require_range(const struct request *request, const char *name, int64_t least,
				 int64_t most)
{
	int64_t value = request_number(request, name, least);

	if (value >= least && value <= most)
		return NULL;
	return refuse(
		diagnostic_hint(request_problem(request, name, "out-of-range",
						"%s(%" PRId64 ") is out of range", name, value),
				"give a number from %" PRId64 " to %" PRId64, least, most));
}

struct diagnostic *require_guru(const struct request *request, const char *name)
{
	if (request->session->options.guru)
		return NULL;
	return refuse(diagnostic_hint(
		request_problem(request, name, "needs-guru",
				"'.%s' cannot be checked, and a mistake can crash what is probed",
				name),
		"pass -g if you are sure"));
}

struct diagnostic *require_config(const struct request *request, const char *option)
{
	struct kernel *kernel = request->session->kernel;
	/* Without headers no option is known, and the build will say so. */
	bool is_known = *kernel_config(kernel, "CONFIG_MODULES");

	if (!is_known || *kernel_config(kernel, option))
		return NULL;
	return diagnostic_hint(request_problem(request, "", "missing-kernel-option",
					       "kernel %s cannot serve this probe point",
					       kernel->release),
			       "it needs a kernel that is built with %s", option);
}

struct site *add_site(const struct request *request, enum provider provider,
		      enum site_context context)
{
	struct site *site = arena_new(struct site);

	site->provider = provider;
	site->context = context;
	site->name = probe_point_text(&request->point);
	vector_push(request->sites, site);
	return site;
}

void pair_with_entry(struct site *site, const struct scope *entry_scope)
{
	static unsigned int pairs;
	struct site *entry = arena_copy(site, sizeof(*site));

	pairs++;
	entry->pairing = (struct sp_pairing){ SP_ROLE_ENTRY, pairs };
	entry->scope = entry_scope;
	site->pairing = (struct sp_pairing){ SP_ROLE_RETURN, pairs };
	site->entry = entry;
}

void add_text_variable(struct scope *scope, const char *name, const char *text)
{
	scope_add(scope, (struct scope_variable){
				 .name = name,
				 .type_text = "string",
				 .value = node_string((struct span){ 0 }, text),
			 });
}

bool is_pattern(const char *text)
{
	return strpbrk(text, "*?[") != NULL;
}

bool matches_any(const char *name, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (wildcard_matches(patterns[i], name))
			return true;
	return false;
}
