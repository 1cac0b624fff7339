// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A timer that reports on a large array would keep interrupts off, and make every other handler
 * wait. Where no script could tell the difference, the timers' handlers run in a worker instead, on
 * a snapshot. Either all do or none does, so that timers that fall due together keep their order.
 */
#include "translator/semantics/builtins.h"
#include "translator/semantics/passes.h"
#include "translator/semantics/tree.h"

/* In nanoseconds. A faster timer needs the precision of an interrupt. */
#define SHORTEST_DEFERRED 10000000

static bool is_slow_timer(const struct routine *handler)
{
	if (!is_interval_timer(handler))
		return false;
	vector_each(point, &handler->points)
		if (!(*point)->site->timer.in_jiffies &&
		    (*point)->site->timer.interval < SHORTEST_DEFERRED)
			return false;
	return true;
}

static bool runs_in_any_task(const struct routine *routine)
{
	return routine->binding ? routine->binding->runs_in_any_task
				: !tree_find(routine->body, NODE_EMBEDDED, NULL);
}

static bool prints(const struct node *node)
{
	const struct print_form *form =
		node && node->kind == NODE_CALL ? print_form_of(node) : NULL;

	if (form && !form->returns_string)
		return true;
	if (node)
		vector_each(each, &node->kids)
			if (prints(*each))
				return true;
	return false;
}

/* Whether it does something that could be seen to come before or after a timer's output. */
static bool has_output(const struct routine *routine)
{
	return routine->binding
		       ? !routine->is_pure
		       : prints(routine->body) || tree_find(routine->body, NODE_EMBEDDED, NULL);
}

/* Whether all that the handler does to the timers' globals is to add to them, silently. */
static bool only_adds(struct routine *handler, const bool *is_used_by_timers)
{
	routine_list routines = reachable_routines(handler);
	bool adds = false, is_silent = true;

	vector_each(request, &handler->locks) {
		if (!is_used_by_timers[request->global->index])
			continue;
		if (request->global->sharing != SHARED_TO_ADD || request->mode != SP_LOCK_SHARED)
			return false;
		adds = true;
	}
	vector_each(routine, &routines)
		is_silent &= !has_output(*routine);
	return !adds || is_silent;
}

static bool can_defer(struct program *program, bool *is_used_by_timers)
{
	routine_list routines = { 0 };
	bool iterates = false;

	program->visit++;
	vector_each(handler, &program->handlers)
		if (is_slow_timer(*handler))
			reach_from(*handler, &routines);
	vector_each(routine, &routines) {
		if (!runs_in_any_task(*routine))
			return false;
		vector_each(use, &(*routine)->global_uses) {
			const struct variable *global = (*use)->meaning;

			is_used_by_timers[global->index] = true;
			iterates |= (*use)->number == ACCESS_ITERATE && global->arity &&
				    global->sharing == SHARED_TO_ADD;
		}
	}
	if (!iterates)
		return false;
	vector_each(handler, &program->handlers)
		if (!is_slow_timer(*handler) && !only_adds(*handler, is_used_by_timers))
			return false;
	return true;
}

/* It locks only to take the snapshot. Its other globals are the timers' alone. */
static void defer(struct routine *handler)
{
	size_t kept = 0;

	handler->is_deferred = true;
	vector_each(point, &handler->points)
		((struct site *)(*point)->site)->timer.is_deferred = true;
	vector_each(request, &handler->locks) {
		if (request->global->sharing != SHARED_TO_ADD)
			continue;
		request->global->is_read_by_snapshot = true;
		handler->locks.items[kept++] =
			(struct lock_request){ request->global, SP_LOCK_EXCLUSIVE };
	}
	handler->locks.count = kept;
}

void defer_timers(struct program *program)
{
	program->defers_timers =
		can_defer(program, arena_alloc(program->globals.count * sizeof(bool)));
	vector_each(handler, &program->handlers)
		if (program->defers_timers && is_slow_timer(*handler))
			defer(*handler);
}
