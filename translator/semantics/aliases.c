// SPDX-License-Identifier: GPL-2.0-or-later
/* Expands probe aliases, with their wildcards, suffixes, optional points and conditions. */
#include "translator/semantics/aliases.h"

#include <stdlib.h>
#include <string.h>

#include "lib/util/wildcard.h"
#include "translator/semantics/alias_code.h"
#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/scopes.h"
#include "translator/semantics/tree.h"

#define DEEPEST_ALIAS 100
#define MOST_EXPANSIONS 100000

struct expansion {
	struct program *program;
	derivation_list derivations;
	size_t steps;
	bool has_failed; /* in a way that nothing excuses */
};

/* What has been gathered on the way down. */
struct path {
	const struct path *outer;
	const struct probe *alias; /* whose points are being expanded; NULL at the top */
	size_t depth;
	struct derivation derivation;
	struct node *condition;
	bool is_excused; /* a point that matches nothing is no error */
};

struct match {
	struct alias alias;
	size_t length;	 /* how many of the point's components it stands for */
	size_t position; /* among the candidates */
};

typedef VECTOR(struct match) match_list;

static bool expand_points(struct expansion *expansion, const struct path *path,
			  const point_list *points);

static bool has_wildcard(const struct probe_point *point, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (strchr(point->components.items[i].name, '*'))
			return true;
	return false;
}

void check_alias_names(struct program *program, const struct script *script)
{
	vector_each(alias, &script->aliases) {
		vector_each(name, &(*alias)->names) {
			vector_each(component, &(*name)->components) {
				if (!component->argument && !strchr(component->name, '*'))
					continue;
				report(program,
				       diagnostic_hint(
					       error_in(
						       NULL, "alias-name", component->span,
						       "an alias's name cannot have a wildcard or a parameter"),
					       "use plain words, as in: probe my.event = POINT { ... }"));
			}
		}
	}
}

static const char *joined_names(const struct probe_point *point, size_t length)
{
	const char *text = point->components.items[0].name;

	for (size_t i = 1; i < length; i++)
		text = arena_printf("%s.%s", text, point->components.items[i].name);
	return text;
}

/* How many leading components of `point` match all of an alias's `name`; 0 if none do. */
static size_t match_length(const struct probe_point *point, const struct probe_point *name)
{
	size_t count = point->components.count;

	for (size_t i = 0; i < name->components.count; i++) {
		const struct component *component = &point->components.items[i];

		if (i == count || component->argument)
			return 0;
		if (strstr(component->name, "**")) {
			bool matches = !point->components.items[count - 1].argument &&
				       wildcard_matches(joined_names(point, count),
							joined_names(name, name->components.count));

			return matches ? count : 0;
		}
		if (!wildcard_matches(component->name, name->components.items[i].name))
			return 0;
	}
	return name->components.count;
}

/* SystemTap's order, in which the handlers then run: short names first, and the library's first. */
static int by_name(const void *left, const void *right)
{
	const struct match *first = left, *second = right;
	const struct probe_point *one = first->alias.name, *other = second->alias.name;
	int order = (int)one->components.count - (int)other->components.count;

	for (size_t i = 0; !order && i < one->components.count; i++)
		order = strcmp(one->components.items[i].name, other->components.items[i].name);
	return order ?: is_users(one->span) - is_users(other->span) ?: (int)first->position - (int)second->position;
}

/* In "a.b.c", an alias "a.b" leaves no room for "a" with the suffix "b.c". */
static match_list find_matches(struct program *program, const struct probe_point *point)
{
	alias_list aliases = find_alias_candidates(program, point);
	struct name_table extended = { 0 };
	match_list matches = { 0 }, kept = { 0 };

	vector_each(alias, &aliases) {
		size_t length = match_length(point, alias->name);

		if (alias->definition->shuns_wildcards && has_wildcard(point, length))
			continue;
		if (length)
			vector_push(&matches, (struct match){ *alias, length, matches.count });
		for (size_t i = 1; i < length && i < alias->name->components.count; i++)
			name_table_put(&extended, joined_names(alias->name, i), alias);
	}
	vector_each(match, &matches)
		if (match->length == point->components.count ||
		    !name_table_get(&extended, probe_point_text(match->alias.name)))
			vector_push(&kept, *match);
	if (kept.count)
		qsort(kept.items, kept.count, sizeof(*kept.items), by_name);
	return kept;
}

static const char *condition_fault(struct program *program, const struct node *node)
{
	if (node->kind == NODE_ASSIGN || is_increment(node))
		return "modify a variable";
	if (node->kind == NODE_CALL &&
	    !(print_form_of(node) && print_form_of(node)->returns_string))
		return "call a function";
	if (node->kind == NODE_TARGET)
		return "use a context variable";
	if (node->kind == NODE_EMBEDDED && !has_marker(node->text, "pure"))
		return "hold embedded C that is not /* pure */";
	if (node->kind == NODE_NAME && !find_script_global(program, node->text, node->span))
		return arena_printf("use '%s', which is not a global", node->text);
	return NULL;
}

static void check_condition(struct program *program, const struct node *node)
{
	const char *fault = condition_fault(program, node);

	if (fault) {
		report(program, diagnostic_hint(error_in(NULL, "probe-condition", node->span,
							 "a probe's condition must not %s", fault),
						"test it in the handler: if (!(...)) next"));
		return;
	}
	vector_each(each, &node->kids)
		check_condition(program, *each);
}

static void add_derivation(struct expansion *expansion, const struct path *path, site_list sites)
{
	struct derivation derivation = path->derivation;

	if (path->condition) {
		struct span span = path->condition->span;
		struct node *is_false = node_new(NODE_UNARY, span, 1, path->condition);
		struct node *leave = node_new(NODE_NEXT, span, 0);

		check_condition(expansion->program, path->condition);
		is_false->op = OP_NOT;
		derivation.body = node_new(NODE_BLOCK, derivation.body->span, 2,
					   node_new(NODE_IF, span, 3, is_false, leave, NULL),
					   derivation.body);
	}
	derivation.sites = sites;
	vector_push(&expansion->derivations, derivation);
}

/* `point`, followed by the components of `source` from `first` on. */
static struct probe_point *with_suffix(const struct probe_point *point,
				       const struct probe_point *source, size_t first)
{
	struct probe_point *extended = arena_copy(point, sizeof(*point));

	memset(&extended->components, 0, sizeof(extended->components));
	vector_each(component, &point->components)
		vector_push(&extended->components, *component);
	for (size_t i = first; i < source->components.count; i++)
		vector_push(&extended->components, source->components.items[i]);
	return extended;
}

static void report_on_path(const struct expansion *expansion, const struct path *path,
			   struct diagnostic *error)
{
	if (path->alias)
		diagnostic_note(error, path->derivation.span, "while resolving this probe point");
	report(expansion->program, error);
}

static bool may_enter(struct expansion *expansion, const struct path *path,
		      const struct probe_point *point, const struct alias *alias)
{
	struct diagnostic *error = NULL;

	for (const struct path *outer = path; outer->alias && !error; outer = outer->outer)
		if (outer->alias == alias->definition)
			error = error_in(NULL, "recursive-alias", point->span,
					 "recursive loop in the expansion of the alias '%s'",
					 probe_point_text(alias->name));
	if (!error && (path->depth >= DEEPEST_ALIAS || ++expansion->steps > MOST_EXPANSIONS))
		error = error_in(NULL, "alias-limit", point->span,
				 "aliases nest more than %d deep or expand more than %d times",
				 DEEPEST_ALIAS, MOST_EXPANSIONS);
	if (error && !expansion->has_failed)
		report_on_path(
			expansion, path,
			diagnostic_hint(error, "an alias must lead to built-in probe points"));
	expansion->has_failed |= error != NULL;
	return !expansion->has_failed;
}

static bool expand_alias(struct expansion *expansion, const struct path *path,
			 const struct probe_point *point, const struct match *match)
{
	const struct probe *alias = match->alias.definition;
	struct path inner = *path;
	point_list points = { 0 };

	if (!may_enter(expansion, path, point, &match->alias))
		return false;
	inner.outer = path;
	inner.alias = alias;
	inner.depth++;
	inner.derivation.body = wrap_in_alias(expansion->program, path->derivation.body, alias);
	/* A wildcard selects the aliases that the suffix fits. */
	inner.is_excused |=
		match->length < point->components.count && has_wildcard(point, match->length);
	if (!path->alias) {
		inner.derivation.name =
			probe_point_text(with_suffix(match->alias.name, point, match->length));
		inner.derivation.definition = alias;
	}
	vector_each(each, &alias->points)
		vector_push(&points, with_suffix(*each, point, match->length));
	use_script(expansion->program, match->alias.script);
	return expand_points(expansion, &inner, &points);
}

static bool is_builtin_family(const char *first)
{
	string_list forms = probes_forms();

	vector_each(form, &forms)
		if (strcspn(*form, ".(") == strlen(first) && !strncmp(*form, first, strlen(first)))
			return true;
	return false;
}

/* A misspelt alias is better explained by the aliases than by the built-in probe points. */
/* One word, perhaps with the suffix that a script adds to its argument. */
static bool is_bare_name(const struct probe_point *point)
{
	const struct component *first = point->components.items;

	return !first->argument &&
	       (point->components.count == 1 || !strcmp(first[1].name, "return") ||
		!strcmp(first[1].name, "call"));
}

static struct diagnostic *suggest_alias(struct program *program, const struct probe_point *point,
					struct diagnostic *error)
{
	const char *first = point->components.items[0].name, *text = probe_point_text(point);
	alias_list family = find_aliases(program, first);
	string_list names = { 0 };
	const char *suggestion;

	if (is_builtin_family(first))
		return error;
	if (!family.count) {
		names = alias_first_names(program);
		suggestion = nearest_name(first, &names);
		if (suggestion)
			diagnostic_hint(error, "did you mean '%s'?", suggestion);
		if (!is_bare_name(point))
			return error;
		return diagnostic_hint(
			error,
			"for a function, write 'kernel.function(\"%s\")', or 'process.function(\"%s\")' with -c or -x",
			first, first);
	}
	vector_each(alias, &family)
		vector_push(&names, probe_point_text(alias->name));
	suggestion = nearest_name(text, &names);
	error = error_in(NULL, "unknown-probe-point", point->span,
			 "probe point mismatch: no alias matches '%s'", text);
	if (suggestion)
		return diagnostic_hint(error, "did you mean '%s'?", suggestion);
	return diagnostic_hint(error, "stap -l '%s.**' lists the aliases that there are", first);
}

static bool expand_point(struct expansion *expansion, struct path path,
			 const struct probe_point *point)
{
	struct program *program = expansion->program;
	match_list matches = find_matches(program, point);
	unsigned int errors = diagnostic_error_count();
	struct diagnostic *error = NULL;
	site_list sites = { 0 };
	bool is_found = false;

	if (!path.alias)
		path.derivation.span = point->span;
	path.is_excused |= point->optional;
	if (point->condition)
		path.condition = path.condition ? node_binary(point->condition->span, OP_AND,
							      point->condition, path.condition)
						: point->condition;
	vector_each(match, &matches)
		is_found |= expand_alias(expansion, &path, point, match);
	if (!matches.count || has_wildcard(point, point->components.count))
		error = probes_resolve(program->session, point, &sites);
	if (sites.count)
		add_derivation(expansion, &path, sites);
	if (is_found || sites.count)
		return true;
	if (path.is_excused || expansion->has_failed || diagnostic_error_count() > errors)
		return false;
	if (error && !matches.count && may_suggest(program))
		error = suggest_alias(program, point, error);
	else if (!error || matches.count)
		error = error_in(NULL, "unknown-probe-point", point->span,
				 "no match for the probe point '%s': its alias leads to no place",
				 probe_point_text(point));
	report_on_path(expansion, &path, error);
	return false;
}

static bool expand_points(struct expansion *expansion, const struct path *path,
			  const point_list *points)
{
	bool is_any_found = false;

	vector_each(point, points) {
		bool is_found = expand_point(expansion, *path, *point);

		is_any_found |= is_found;
		if (is_found && (*point)->sufficient)
			break;
	}
	return is_any_found;
}

derivation_list derive_probe(struct program *program, const struct probe *probe)
{
	struct expansion expansion = { .program = program };
	struct path path = { .derivation.body = probe->body };

	expand_points(&expansion, &path, &probe->points);
	return expansion.has_failed ? (derivation_list){ 0 } : expansion.derivations;
}
