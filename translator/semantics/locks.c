// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides which globals need a lock, and which locks each handler takes. */
#include "translator/semantics/passes.h"
#include "translator/semantics/uses.h"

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

static bool is_locked_use(const struct node *name)
{
	return ((const struct variable *)name->meaning)->needs_lock;
}

static bool is_exclusive_use(const struct node *name)
{
	const struct variable *global = name->meaning;

	return global->needs_lock &&
	       name->number !=
		       (global->sharing == SHARED_TO_READ ? ACCESS_READ : ACCESS_ACCUMULATE);
}

static enum sp_lock_mode lock_mode(const struct variable *global, bool has_exclusive_use)
{
	if (global->sharing == SHARDED_BY_THREAD)
		return SP_LOCK_SHARD;
	return has_exclusive_use ? SP_LOCK_EXCLUSIVE : SP_LOCK_SHARED;
}

static void list_locks(struct program *program)
{
	struct use_sets locked = gather_uses(program, is_locked_use);
	struct use_sets exclusive = gather_uses(program, is_exclusive_use);

	vector_each(each, &program->handlers) {
		struct routine *handler = *each;
		variable_list globals = { 0 };

		if (handler->context != SITE_SESSION)
			globals = used_globals(&locked, handler);
		vector_each(global, &globals)
			vector_push(&handler->locks,
				    (struct lock_request){
					    *global, lock_mode(*global, has_use(&exclusive, handler,
										*global)) });
	}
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
	analyze_calls(program);
	plan_sharing(program);
	/* Again, for EFFECT_NEEDS_LOCKS: some globals have turned out to need none. */
	analyze_calls(program);
	list_locks(program);
}
