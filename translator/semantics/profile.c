// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * For --flamegraph and the like, adds a last end probe that sends arrays to staprun. A backtrace is
 * a string to the type system, so unless one array is named, each that has a string key is sent.
 */
#include <string.h>

#include "translator/semantics/elements.h"
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"

static bool has_string_key(const struct variable *global)
{
	for (size_t i = 0; i < global->arity; i++)
		if (slot_type(&global->keys[i]) == TYPE_STRING)
			return true;
	return false;
}

static bool is_wanted(const struct variable *global, const char *name)
{
	if (!global->arity || !global->writes)
		return false;
	return name ? !strcmp(global->name, name)
		    : is_users(global->span) && has_string_key(global);
}

static struct node *send_value(struct variable *global)
{
	enum value_type type = slot_type(&global->value);
	struct span span = global->span;

	if (type == TYPE_STATS)
		return node_call(span, "__profile_value", 2, extract_from(global, "@sum"),
				 extract_from(global, "@count"));
	return node_call(span, "__profile_value", 2,
			 type == TYPE_STRING ? node_number(span, 1) : element_of(global),
			 node_number(span, 0));
}

static struct node *send_array(struct variable *global)
{
	struct span span = global->span;
	struct node *entry = node_new(NODE_BLOCK, span, 0);

	for (size_t i = 0; i < global->arity; i++) {
		struct node *key = key_name(global, i);

		if (slot_type(&global->keys[i]) != TYPE_STRING)
			key = node_call(span, "sprint", 1, key);
		vector_push(&entry->kids, node_call(span, "__profile_key", 1, key));
	}
	vector_push(&entry->kids, send_value(global));
	return node_new(NODE_BLOCK, span, 2,
			node_call(span, "__profile_array", 1, node_string(span, global->name)),
			loop_over_elements(global, entry));
}

/* Each array has a probe of its own, since their keys differ in type. */
static void add_end_probe(struct program *program, int64_t sequence, struct node *statement)
{
	static const char *const events[] = { "end", "error" };
	struct span span = statement->span;
	struct probe *probe = arena_new(struct probe);

	probe->span = span;
	probe->body = node_new(NODE_BLOCK, span, 1, statement);
	for (size_t i = 0; i < COUNT_OF(events); i++) {
		struct probe_point *point = arena_new(struct probe_point);

		point->span = span;
		vector_push(&point->components,
			    (struct component){ events[i], node_number(span, sequence), span });
		vector_push(&probe->points, point);
	}

	derivation_list derivations = derive_probe(program, probe);

	vector_each(derivation, &derivations)
		instantiate_derivation(program, probe, derivation);
}

/* Many scripts tidy up in an end probe, which would leave nothing to send. */
static bool is_deleted_at_end(const struct program *program, const struct variable *global)
{
	vector_each(handler, &program->handlers) {
		if ((*handler)->context != SITE_SESSION)
			continue;

		routine_list routines = reachable_routines(*handler);

		vector_each(routine, &routines)
			vector_each(use, &(*routine)->global_uses)
				if ((*use)->meaning == global && (*use)->number == ACCESS_DELETE)
					return true;
	}
	return false;
}

static void report_no_array(const struct program *program, const char *name)
{
	struct diagnostic *problem =
		name ? diagnostic_new(SEMANTIC_ERROR, "no-profile", (struct span){ 0 },
				      "the script fills no array '%s' to make a profile of", name)
		     : diagnostic_new(SEMANTIC_ERROR, "no-profile", (struct span){ 0 },
				      "a profile needs an array keyed by backtraces");

	report(program, diagnostic_hint(problem, "for example: global s; probe timer.profile "
						 "{ s[execname(), full_backtrace()] <<< 1 }"));
}

void export_profiles(struct program *program)
{
	const struct options *options = &program->session->options;
	const struct variable *last = NULL;

	if (!options->makes_profile && !options->profile_array)
		return;
	for (size_t i = 0; i < program->globals.count; i++) {
		struct variable *global = program->globals.items[i];

		if (!is_wanted(global, options->profile_array))
			continue;
		if (is_deleted_at_end(program, global))
			add_end_probe(program, INT64_MIN, send_array(global));
		add_end_probe(program, INT64_MAX, send_array(global));
		last = global;
	}
	if (last)
		add_end_probe(program, INT64_MAX, node_call(last->span, "__profile_done", 0));
	else
		report_no_array(program, options->profile_array);
	analyze_calls(program);
}
