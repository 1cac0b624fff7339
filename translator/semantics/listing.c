// SPDX-License-Identifier: GPL-2.0-or-later
/* -l, -L and the --dump options. Each prints sorted lines, without repeats. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "translator/semantics/instantiate.h"
#include "lib/util/order.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/print.h"
#include "translator/syntax/library.h"
#include "translator/syntax/print.h"
#include "translator/variables/lower.h"

/* As in SystemTap, names that start with "_" are internal, and shown only under -vv. */
static bool is_shown(const struct program *program, const char *name)
{
	return name[0] != '_' || program->session->options.verbosity[PASS_ELABORATE] > 1;
}

static const char *with_words(const char *line, const string_list *words)
{
	vector_each(word, words)
		line = arena_printf("%s %s", line, *word);
	return line;
}

static string_list common_site_variables(struct session *session, const site_list *sites)
{
	string_list common = describe_site_variables(session, sites->items[0]);

	for (size_t i = 1; i < sites->count && common.count; i++) {
		string_list others = describe_site_variables(session, sites->items[i]),
			    kept = { 0 };

		vector_each(variable, &common)
			vector_each(other, &others)
				if (!strcmp(*variable, *other))
					vector_push(&kept, *variable);
		common = kept;
	}
	return common;
}

/* An alias, with the sites of all the ways down from it. */
struct listed_alias {
	const char *name;
	site_list sites;
	const struct routine *handler;
};

static const char *describe_alias(struct program *program, const struct listed_alias *alias)
{
	string_list words = { 0 }, targets = common_site_variables(program->session, &alias->sites);

	vector_each(local, &alias->handler->locals)
		if ((*local)->is_ever_assigned && is_shown(program, (*local)->name))
			vector_push(&words, describe_variable(*local));
	return with_words(with_words(alias->name, &words), &targets);
}

static void list_alias_variables(struct program *program, const struct probe *probe,
				 const derivation_list *derivations, string_list *lines)
{
	VECTOR(struct listed_alias *) aliases = { 0 };
	struct name_table by_name = { 0 };

	vector_each(derivation, derivations) {
		struct listed_alias *alias;

		if (!derivation->name)
			continue;
		alias = name_table_get(&by_name, derivation->name);
		if (!alias) {
			struct derivation first_site = *derivation;

			first_site.sites.count = 1;
			instantiate_derivation(program, probe, &first_site);
			alias = arena_new(struct listed_alias);
			alias->name = derivation->name;
			alias->handler = program->points.items[program->points.count - 1]->handler;
			name_table_put(&by_name, alias->name, alias);
			vector_push(&aliases, alias);
		}
		vector_each(site, &derivation->sites)
			vector_push(&alias->sites, *site);
	}
	analyze_calls(program);
	infer_types(program);
	vector_each(alias, &aliases)
		vector_push(lines, describe_alias(program, *alias));
}

static void list_points(struct program *program, bool with_variables, string_list *lines)
{
	vector_each(probe, &program->scripts->items[0]->probes) {
		derivation_list derivations = derive_probe(program, *probe);

		vector_each(derivation, &derivations) {
			if (derivation->name && !with_variables)
				vector_push(lines, derivation->name);
			for (size_t i = 0; !derivation->name && i < derivation->sites.count; i++) {
				const struct site *site = derivation->sites.items[i];
				string_list words = { 0 };

				if (with_variables)
					words = describe_site_variables(program->session, site);
				vector_push(lines, with_words(site->name, &words));
			}
		}
		if (with_variables)
			list_alias_variables(program, *probe, &derivations, lines);
	}
}

static bool declares_all_types(const struct function *function)
{
	vector_each(parameter, &function->parameters)
		if (!parameter->type)
			return false;
	return function->type;
}

static void list_functions(struct program *program, string_list *lines)
{
	script_list scripts = library_find(program->session, LIBRARY_FUNCTION, "*");

	vector_each(script, &scripts) {
		use_script(program, *script);
		vector_each(each, &(*script)->functions) {
			struct function *function = arena_copy(*each, sizeof(**each));

			if (function->is_private || !is_shown(program, function->name))
				continue;
			/* Its body, which may need debug information, would tell nothing more. */
			if (declares_all_types(function))
				function->body = node_new(NODE_BLOCK, function->span, 0);
			instantiate_function(program, function);
		}
	}
	analyze_calls(program);
	infer_types(program);
	vector_each(routine, &program->listed_functions)
		vector_push(lines, describe_function(*routine));
}

static void list_aliases(struct program *program, string_list *lines)
{
	alias_list aliases = find_aliases(program, "*");

	vector_each(alias, &aliases) {
		const struct probe *definition = alias->definition;
		AUTO_BUFFER struct buffer line = { 0 };

		if (!is_shown(program, alias->name->components.items[0].name))
			continue;
		buffer_printf(&line, "%s %s", probe_point_text(alias->name),
			      definition->body ? "=" : "+=");
		for (size_t i = 0; i < definition->points.count; i++) {
			buffer_puts(&line, i ? ", " : " ");
			print_probe_point(&line, definition->points.items[i]);
		}
		vector_push(lines, arena_strdup(buffer_text(&line)));
	}
}

int print_listing(struct session *session, const script_list *scripts)
{
	struct program *program = program_new(session, scripts);
	enum listing listing = session->options.listing;
	string_list lines = { 0 };

	program->is_tolerant = true;
	if (listing == LIST_FUNCTIONS)
		list_functions(program, &lines);
	else if (listing == LIST_ALIASES)
		list_aliases(program, &lines);
	else if (listing == LIST_PROBE_TYPES)
		lines = probes_forms();
	else
		list_points(program, listing == LIST_POINTS_VARIABLES, &lines);
	if (!lines.count) {
		/* With nothing to show, the reason is worth more than silence. */
		program->is_tolerant = false;
		if (session->options.listed_point)
			list_points(program, false, &lines);
		return EXIT_FAILURE;
	}
	qsort(lines.items, lines.count, sizeof(*lines.items), order_strings);
	for (size_t i = 0; i < lines.count; i++)
		if (!i || strcmp(lines.items[i - 1], lines.items[i]) != 0)
			puts(lines.items[i]);
	return EXIT_SUCCESS;
}
