// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides which globals need a lock, and which locks each handler takes. */
#include <stdlib.h>

#include "translator/semantics/passes.h"

/*
 * begin, end and error run alone, so a global needs a lock only if another handler changes it.
 * Iterating reorders an array, and reading a statistic merges its parts.
 */
static void find_contended_globals(struct program *program)
{
	routine_list concurrent = { 0 };

	program->visit++;
	vector_each(handler, &program->handlers)
		if ((*handler)->context != SITE_SESSION)
			reach_from(*handler, &concurrent);
	vector_each(routine, &concurrent) {
		vector_each(use, &(*routine)->global_uses) {
			struct variable *global = (*use)->meaning;

			global->needs_lock |= (*use)->number != ACCESS_READ ||
					      slot_type(&global->value) == TYPE_STATS;
		}
	}
}

static int by_global(const void *left, const void *right)
{
	const struct lock_request *first = left, *second = right;

	return (first->global->index > second->global->index) -
	       (first->global->index < second->global->index);
}

static void list_locks(struct routine *handler)
{
	routine_list reached = reachable_routines(handler);
	struct lock_request *requests;
	size_t kept = 0;

	vector_each(routine, &reached) {
		vector_each(use, &(*routine)->global_uses) {
			struct lock_request request = { (*use)->meaning,
							(*use)->number == ACCESS_ACCUMULATE };

			if (request.global->needs_lock)
				vector_push(&handler->locks, request);
		}
	}
	requests = handler->locks.items;
	qsort(requests, handler->locks.count, sizeof(*requests), by_global);
	for (size_t i = 1; i < handler->locks.count; i++) {
		if (requests[i].global == requests[kept].global)
			requests[kept].accumulates &= requests[i].accumulates;
		else
			requests[++kept] = requests[i];
	}
	handler->locks.count = kept + 1;
}

/* One with a first value stays, so that staprun can still be told to set it. */
static void drop_unused_globals(struct program *program)
{
	size_t kept = 0;

	vector_each(each, &program->globals) {
		struct variable *global = *each;

		if (global->reads || global->writes ||
		    (global->global->initial && is_users(global->span))) {
			global->index = kept;
			program->globals.items[kept++] = global;
		}
	}
	program->globals.count = kept;
}

void plan_locks(struct program *program)
{
	drop_unused_globals(program);
	find_contended_globals(program);
	survey(program);
	vector_each(handler, &program->handlers)
		if ((*handler)->context != SITE_SESSION &&
		    ((*handler)->effects & EFFECT_NEEDS_LOCKS))
			list_locks(*handler);
}
