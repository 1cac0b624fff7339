// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A deferred timer's handler takes effect at the moment when it holds its locks. The other handlers
 * only add to its globals, so whatever they add after that moment is simply left for the next tick.
 */
#include "locks.h"
#include "../core/array.h"
#include "../core/samples.h"

static void detach(const struct sp_lock *lock)
{
	if (lock->array)
		sp_detach_context_tables(*lock->array);
	if (lock->statistic)
		sp_collect_statistic(*lock->statistic);
}

bool sp_snapshot(struct sp_context *c, const struct sp_lock_request *requests)
{
	const struct sp_lock_request *request;

	if (c->locked)
		return true;
	if (!sp_take_locks(c, requests))
		return false;
	for (request = requests; request->lock; request++)
		detach(request->lock);
	sp_release_locks(sp_invocation_of(c));
	c->may_sleep = true;
	for (request = requests; request->lock; request++) {
		struct sp_array *array = request->lock->array ? *request->lock->array : NULL;

		if (!array)
			continue;
		sp_merge_detached_tables(c, array);
		/* The handlers that added the keys could not see how many the array had. */
		if (array->table.count)
			sp_has_room(c, array->shape, array->table.count - 1);
	}
	return !sp_stopped(c);
}

void sp_snapshot_all(struct sp_context *c)
{
	for (struct sp_lock *const *lock = sp_script.shared_locks; lock && *lock; lock++) {
		sp_collect_counter(*lock);
		detach(*lock);
		if ((*lock)->array)
			sp_merge_detached_tables(c, *(*lock)->array);
	}
}
