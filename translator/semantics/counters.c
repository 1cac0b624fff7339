// SPDX-License-Identifier: GPL-2.0-or-later
/* Matches each @perf("NAME") with a perf.*.counter("NAME") probe, and makes it a call. */
#include <string.h>

#include "translator/semantics/instantiate.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

/* The first point that declares the counter, or NULL. */
static const struct point *find_counter(const struct program *program, const char *name)
{
	vector_each(point, &program->points) {
		const struct site *site = (*point)->site;

		if (site->provider == PROVIDER_COUNTER && strcmp(site->counter.name, name) == 0)
			return *point;
	}
	return NULL;
}

static void check_declaration(const struct point *point)
{
	const struct routine *handler = point->handler;
	const struct sp_counter_point *counter = &point->site->counter;
	const struct sp_counter_point *first =
		&find_counter(handler->program, counter->name)->site->counter;

	if (first->type != counter->type || first->config != counter->config)
		report_hinting(handler, "give each event a name of its own", "duplicate-counter",
			       handler->first_use, "the counter '%s' counts another event already",
			       counter->name);
	else if (first == counter && !is_empty_block(handler->body))
		report(handler->program,
		       diagnostic_hint(diagnostic_new(WARNING, "counter-handler",
						      handler->first_use,
						      "the handler of a counter never runs"),
				       "leave it empty, and read @perf(\"%s\") in another probe",
				       counter->name));
}

static void make_calls(struct routine *routine, struct node *node)
{
	if (!node)
		return;
	vector_each(each, &node->kids)
		make_calls(routine, *each);
	if (!node_is_operator(node, "@perf"))
		return;

	const char *name = kid(node, 0)->text;

	if (!find_counter(routine->program, name))
		report_hinting(routine,
			       arena_printf("declare it: probe perf.sw.task_clock.process."
					    "counter(\"%s\") {}",
					    name),
			       "unknown-counter", node->span, "there is no counter '%s'", name);
	else if (!routine->function && routine->context != SITE_SLEEPABLE)
		report_hinting(routine, "read it in a probe such as process.function(\"NAME\")",
			       "misplaced-operator", node->span,
			       "@perf can be used only in a probe on a program's code");
	node->kind = NODE_CALL;
	node->text = "__counter_value";
	instantiate_calls(routine, node);
}

void call_for_counters(struct program *program)
{
	vector_each(point, &program->points)
		if ((*point)->site->provider == PROVIDER_COUNTER)
			check_declaration(*point);
	vector_each(routine, &program->routines)
		make_calls(*routine, (*routine)->body);
	analyze_calls(program);
}
