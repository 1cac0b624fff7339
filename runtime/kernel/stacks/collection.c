// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Whoever finds an object marks it as used. A collection also marks those of stored backtraces and
 * of remembered mappings, kills the ones that are still idle, and leaves the others idle for the
 * next. Marking and killing are one compare-and-swap each, so only one of them succeeds.
 */
#include "collection.h"
#include "cuts.h"
#include "folder.h"
#include "spaces.h"
#include "tables.h"

#define FEWEST_NEW_OBJECTS 64
#define PAUSE_WHEN_TIGHT HZ
#define NUMBERS_PER_RECORD 64

static u32 dead_count;

/* Objects are also found by the probe on new mappings, which is no handler. */
static void wait_for_finders(void)
{
	sp_wait_for_handlers();
	synchronize_rcu();
}

static bool is_due(void)
{
	static unsigned long last_time = INITIAL_JIFFIES;
	static u32 last_added;
	u32 news = sp_objects_added() - last_added;

	if (news < FEWEST_NEW_OBJECTS + sp_object_count() / 8 &&
	    !(news && sp_table_memory_is_tight() &&
	      time_after(jiffies, last_time + PAUSE_WHEN_TIGHT)))
		return false;
	last_added += news;
	last_time = jiffies;
	return true;
}

static void use_object(u32 number)
{
	sp_object_use(sp_object(number));
}

static void sweep(void)
{
	u32 number;

	for (number = SP_FIRST_OBJECT; number < sp_object_count(); number++) {
		struct sp_object *object = sp_object(number);
		/* Pairs with append(). */
		u32 state = smp_load_acquire(&object->state);

		if (state == SP_OBJECT_IDLE &&
		    cmpxchg(&object->state, state, SP_OBJECT_DEAD) == state) {
			sp_object_unlist(object);
			dead_count++;
		} else if (state == SP_OBJECT_USED && !sp_object_is_pending(object) &&
			   object->identity.kind != SP_OBJECT_VDSO) {
			WRITE_ONCE(object->state, SP_OBJECT_IDLE);
		}
		cond_resched();
	}
}

static void collect(void)
{
	/* Whoever found an object before it became idle has now stored it, or is done with it. */
	wait_for_finders();
	sp_backtraces_visit_objects(use_object);
	sp_cuts_use_objects();
	/* Many of those processes are gone, but a sleeping one would miss its tables. */
	if (!sp_table_memory_is_tight())
		sp_spaces_use_objects();
	sweep();
	sp_spaces_drop_dead_objects();
	wait_for_finders();
}

/* False if the output buffer is full; they are dead again then. */
static bool tell_of_some(u32 *next)
{
	u32 numbers[NUMBERS_PER_RECORD], count = 0;

	for (; count < min_t(u32, dead_count, NUMBERS_PER_RECORD); ++*next)
		if (cmpxchg(&sp_object(*next)->state, SP_OBJECT_DEAD, SP_OBJECT_GONE) ==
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
	while (dead_count && tell_of_some(&next))
		;
}

int sp_release_object(u32 number)
{
	struct sp_object *object = number < sp_object_count() ? sp_object(number) : NULL;

	if (!object || READ_ONCE(object->state) != SP_OBJECT_GONE)
		return -EINVAL;
	sp_tables_unbind(object);
	sp_folder_withdraw(object);
	sp_object_recycle(object);
	return 0;
}
