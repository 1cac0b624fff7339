// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Mark and sweep. Every lookup marks the object that it finds. A collection also marks the objects
 * of stored backtraces and of live processes. It then kills those that are unmarked, and unmarks
 * the rest. Marking and killing are one cmpxchg each, so only one of the two can succeed.
 *
 * A dead object is reported to staprun, behind any output that refers to it. It is freed when
 * staprun answers.
 */
#include "object_gc.h"
#include "interpreters.h"
#include "truncation.h"
#include "object_dir.h"
#include "preload.h"
#include "vma_scan.h"
#include "tables.h"

#define MIN_NEW_OBJECTS 64
#define LOW_MEMORY_INTERVAL HZ
#define NUMBERS_PER_RECORD 64

static u32 dead_count;

/* A handler may use an object until it returns. Other code looks objects up under RCU. */
static void wait_for_users(void)
{
	sp_wait_for_handlers();
	synchronize_rcu();
}

static bool is_due(void)
{
	static unsigned long last_time = INITIAL_JIFFIES;
	static u32 last_added;
	u32 new_count = sp_objects_registered() - last_added;

	if (new_count < MIN_NEW_OBJECTS + sp_object_count() / 8 &&
	    !(new_count && sp_table_memory_is_low() &&
	      time_after(jiffies, last_time + LOW_MEMORY_INTERVAL)))
		return false;
	last_added += new_count;
	last_time = jiffies;
	return true;
}

static void mark_object(u32 number)
{
	sp_object_mark(sp_object(number));
}

/* A vDSO is kept for the whole run, and so is a preloaded file unless memory is low. */
static bool stays_marked(const struct sp_object *object)
{
	return sp_object_is_pending(object) || object->key.kind == SP_OBJECT_VDSO ||
	       (!object->process && !sp_table_memory_is_low());
}

static void sweep(void)
{
	u32 number;

	for (number = SP_FIRST_OBJECT; number < sp_object_count(); number++) {
		struct sp_object *object = sp_object(number);
		/* Pairs with insert() in objects.c. */
		u32 state = smp_load_acquire(&object->state);

		if (state == SP_OBJECT_UNMARKED &&
		    cmpxchg(&object->state, state, SP_OBJECT_DEAD) == state) {
			sp_object_unhash(object);
			dead_count++;
		} else if (state == SP_OBJECT_MARKED && !stays_marked(object)) {
			WRITE_ONCE(object->state, SP_OBJECT_UNMARKED);
		}
		cond_resched();
	}
}

static void collect(void)
{
	/* After this, whoever found an object before it was unmarked has stored or dropped it. */
	wait_for_users();
	sp_backtraces_visit_objects(mark_object);
	sp_truncation_mark_objects();
	sp_interpreters_mark_objects();
	/* When memory is low, an object that is mapped but not in use has to make room. */
	if (!sp_table_memory_is_low()) {
		sp_vma_cache_mark_objects();
		sp_for_each_user_process(sp_mark_mapped_objects);
	}
	sweep();
	sp_vma_cache_drop_dead_objects();
	wait_for_users();
}

/* Reports one batch, from number *next on. False, with nothing changed, if the buffer is full. */
static bool report_dead_objects(u32 *next)
{
	u32 numbers[NUMBERS_PER_RECORD], count = 0;

	for (; count < min_t(u32, dead_count, NUMBERS_PER_RECORD); ++*next)
		if (cmpxchg(&sp_object(*next)->state, SP_OBJECT_DEAD, SP_OBJECT_REPORTED) ==
		    SP_OBJECT_DEAD)
			numbers[count++] = *next;
	if (sp_send_record(SP_RECORD_OBJECTS_GONE, numbers, count * sizeof(*numbers))) {
		dead_count -= count;
		return true;
	}
	while (count)
		WRITE_ONCE(sp_object(numbers[--count])->state, SP_OBJECT_DEAD);
	return false;
}

void sp_collect_objects(void)
{
	u32 next = SP_FIRST_OBJECT;

	if (is_due())
		collect();
	while (dead_count && report_dead_objects(&next))
		;
}

int sp_release_object(u32 number)
{
	struct sp_object *object = number < sp_object_count() ? sp_object(number) : NULL;

	if (!object || READ_ONCE(object->state) != SP_OBJECT_REPORTED)
		return -EINVAL;
	sp_tables_unbind(object);
	sp_object_dir_remove(object);
	sp_object_free(object);
	return 0;
}
