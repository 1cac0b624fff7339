// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * For --flamegraph and the like, adds a last end probe that sends arrays to staprun. A backtrace is
 * a string to the type system, so unless one array is named, each that has a string key is sent.
 *
 * For --profile-every, two more handlers run when staprun asks. One swaps the array for an empty
 * spare, and the other sends the spare. So the array is locked only for the swap, and no event is
 * missed or counted twice, however long the sending takes.
 */
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "translator/kernel/kernel.h"
#include "translator/semantics/elements.h"
#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"

#define SECOND 1000000000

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

static bool changes(struct routine *handler, const struct variable *global)
{
	routine_list routines = reachable_routines(handler);

	vector_each(routine, &routines)
		vector_each(use, &(*routine)->global_uses)
			if ((*use)->meaning == global && is_write((*use)->number) &&
			    (*use)->number != ACCESS_DELETE)
				return true;
	return false;
}

/* In nanoseconds; 0 unless the site samples the CPUs at a steady rate. */
static uint64_t period_of(const struct program *program, const struct site *site)
{
	const struct sp_perf_point *perf = &site->perf;
	long ticks;

	if (site->provider == PROVIDER_PERF && perf->is_frequency)
		return perf->period ? SECOND / perf->period : 0;
	if (site->provider == PROVIDER_PERF)
		return perf->type == PERF_TYPE_SOFTWARE && perf->config <= PERF_COUNT_SW_TASK_CLOCK
			       ? perf->period
			       : 0;
	if (site->provider != PROVIDER_TIMER || !site->timer.on_every_cpu)
		return 0;
	if (!site->timer.in_jiffies)
		return site->timer.interval;
	ticks = strtol(kernel_config(program->session->kernel, "CONFIG_HZ"), NULL, 10);
	return ticks > 0 ? SECOND / ticks : 0;
}

/* Sets its sample_period. False if no event adds to it. */
static bool examine_writers(const struct program *program, struct variable *global)
{
	bool has_writer = false;

	vector_each(point, &program->points) {
		if ((*point)->site->context == SITE_SESSION || !changes((*point)->handler, global))
			continue;

		uint64_t period = period_of(program, (*point)->site);

		global->sample_period = !has_writer || period == global->sample_period ? period : 0;
		has_writer = true;
	}
	return has_writer;
}

static void add_handler(struct program *program, enum sp_session_phase phase, struct node *body)
{
	struct routine *handler = arena_new(struct routine);
	struct site *site = arena_new(struct site);

	*site = (struct site){
		.provider = PROVIDER_SESSION,
		.session.phase = phase,
		.name = "--profile-every",
		.context = phase == SP_PHASE_SWAP_PROFILE ? SITE_SLEEPABLE : SITE_SESSION,
	};
	*handler = (struct routine){
		.program = program, .context = site->context, .first_use = body->span, .body = body
	};
	instantiate_calls(handler, body);
	bind_names(handler);
	vector_push(&program->handlers, handler);
	add_point(handler, site, site->name);
}

static void export_at_intervals(struct program *program, struct variable *global)
{
	struct variable *spare = arena_copy(global, sizeof(*global));
	struct span span = global->span;

	spare->original = global;
	spare->sample_period = 0;
	spare->index = program->globals.count;
	vector_push(&program->globals, spare);
	add_handler(program, SP_PHASE_SWAP_PROFILE,
		    node_new(NODE_BLOCK, span, 1,
			     node_new(NODE_DELETE, span, 2, name_of_global(global),
				      name_of_global(spare))));
	add_handler(program, SP_PHASE_SEND_PROFILE,
		    node_new(NODE_BLOCK, span, 3, send_array(spare),
			     node_call(span, "__profile_done", 0),
			     node_new(NODE_DELETE, span, 1, name_of_global(spare))));
}

/* Emptying any other array would break the script, so there must be no doubt which is meant. */
static bool suits_intervals(const struct program *program, const variable_list *arrays)
{
	struct variable *first = arrays->items[0];
	struct diagnostic *problem = NULL;

	if (arrays->count > 1)
		problem = diagnostic_hint(
			diagnostic_new(
				SEMANTIC_ERROR, "no-profile", first->span,
				"--profile-every empties an array, which may be '%s' or '%s'",
				first->name, arrays->items[1]->name),
			"choose one with --profile-array=NAME");
	else if (!examine_writers(program, first))
		problem = diagnostic_hint(
			diagnostic_new(SEMANTIC_ERROR, "no-profile", first->span,
				       "nothing adds to '%s' between the begin and end probes",
				       first->name),
			"leave out --profile-every");
	if (problem)
		report(program, problem);
	return !problem;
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
	variable_list arrays = { 0 };

	if (!options->makes_profile && !options->profile_array)
		return;
	vector_each(global, &program->globals)
		if (is_wanted(*global, options->profile_array))
			vector_push(&arrays, *global);
	if (!arrays.count) {
		report_no_array(program, options->profile_array);
		return;
	}
	if (options->profile.interval && !suits_intervals(program, &arrays))
		return;
	vector_each(global, &arrays) {
		examine_writers(program, *global);
		if (is_deleted_at_end(program, *global))
			add_end_probe(program, INT64_MIN, send_array(*global));
		add_end_probe(program, INT64_MAX, send_array(*global));
	}
	add_end_probe(program, INT64_MAX, node_call(arrays.items[0]->span, "__profile_done", 0));
	if (options->profile.interval)
		export_at_intervals(program, arrays.items[0]);
	analyze_calls(program);
}
