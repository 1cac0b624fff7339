// SPDX-License-Identifier: GPL-2.0-or-later
/* The store of backtraces: identity, text, and collection while handlers run. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "runtime/core/backtrace_store.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/platform.h"

#define DEPTH 3
#define BASE 0x555500000000ULL
#define MANY 20000

static struct sp_store_entry *buckets[SP_BACKTRACE_BUCKETS];

struct sample {
	sp_u64 offset, base;
	sp_u32 object, end, pid;
	sp_u64 mappings;
	sp_u32 first_flags, last_object; /* if they differ from the other frames' */
};

static sp_string intern(struct sp_context *c, struct sample sample)
{
	struct sp_unwind_frame frames[DEPTH];
	sp_u64 addresses[DEPTH];
	struct sp_origin origin = { sample.pid, "task" };

	for (int i = 0; i < DEPTH; i++) {
		frames[i] = (struct sp_unwind_frame){ sample.offset + i, sample.object, 0 };
		addresses[i] = sample.base + frames[i].offset;
	}
	frames[0].flags = sample.first_flags;
	frames[DEPTH - 1].object = sample.last_object ?: sample.object;
	return sp_backtrace_intern(c,
				   &(struct sp_stack){ frames, addresses, DEPTH, sample.end,
						       .mappings = sample.mappings },
				   &origin);
}

static struct sp_context *start(void)
{
	sp_backtraces_open(buckets, 0x2545f4914f6cdd1d);
	return unit_begin(0);
}

static void check_all_is_freed(void)
{
	unit_waiter = NULL;
	sp_backtraces_collect();
	CHECK_EQUAL(unit_allocated, 0);
}

TEST(identity_is_by_frames_and_text_by_origin)
{
	struct sp_context *c = start();
	sp_string first = intern(c, (struct sample){ 16, BASE, 2, SP_UNWIND_COMPLETE, .pid = 7 });
	sp_string again = intern(c, (struct sample){ 16, BASE, 2, SP_UNWIND_COMPLETE, .pid = 7 });
	sp_string moved = intern(c, (struct sample){ 16, 0x1000, 2, SP_UNWIND_COMPLETE, .pid = 8 });
	sp_string other = intern(c, (struct sample){ 16, BASE, 3, SP_UNWIND_COMPLETE, .pid = 7 });
	sp_string cut = intern(c, (struct sample){ 16, BASE, 2, SP_UNWIND_NO_RULE, .pid = 7 });
	char text[64] = "";

	CHECK(first.stack && first.backtrace == again.backtrace);
	CHECK(moved.stack == first.stack && moved.backtrace != first.backtrace);
	CHECK(other.stack != first.stack);
	CHECK(cut.stack != first.stack);
	CHECK_EQUAL(moved.backtrace->origin.pid, 8);
	sp_backtrace_text(moved.backtrace, text, sizeof(text) - 1);
	CHECK_TEXT(text, "0x1010 0x1011 0x1012 ");
	check_all_is_freed();
}

TEST(equal_addresses_are_equal_frames_only_under_the_same_mappings)
{
	struct sp_context *c = start();
	struct sample sample = { .offset = 16, .object = 2, .mappings = 1 };
	const sp_string first = intern(c, sample);

	CHECK(intern(c, sample).backtrace == first.backtrace);
	sample.first_flags = SP_FRAME_EXACT;
	CHECK(intern(c, sample).stack != first.stack);
	sample = (struct sample){ .offset = 16, .object = 2, .mappings = 2 };
	CHECK(intern(c, sample).backtrace == first.backtrace);
	for (sample.mappings = 0; sample.mappings < 2; sample.mappings++) {
		sample.last_object = 3;
		CHECK(intern(c, sample).stack != first.stack);
	}
	check_all_is_freed();
}

TEST(text_holds_whole_addresses_only)
{
	const sp_u64 addresses[] = { 0, 0xffffffff81000000ULL, 0xf };
	char text[32];

	CHECK_EQUAL(sp_addresses_text(addresses, 3, text, 3), 0);
	CHECK_EQUAL(sp_addresses_text(addresses, 3, text, 22), 4);
	CHECK_EQUAL(sp_addresses_text(addresses, 3, text, 23), 23);
	text[sp_addresses_text(addresses, 3, text, 31)] = '\0';
	CHECK_TEXT(text, "0x0 0xffffffff81000000 0xf ");
}

static int compare_ids(const void *left, const void *right)
{
	const sp_u32 ours = ((const sp_string *)left)->stack;
	const sp_u32 theirs = ((const sp_string *)right)->stack;

	return (ours > theirs) - (ours < theirs);
}

TEST(held_ones_stay_and_have_distinct_ids)
{
	static sp_string kept[MANY];
	struct sp_context *c = start();
	int changed = 0, repeats = 0;

	for (int i = 0; i < MANY; i++) {
		kept[i] = intern(c, (struct sample){ .offset = i, .object = 2 });
		sp_backtrace_get(kept[i].backtrace);
		intern(c, (struct sample){ .offset = i, .object = 3 });
	}
	CHECK(sp_backtraces_need_collecting());
	sp_backtraces_collect();
	CHECK(!sp_backtraces_need_collecting());
	for (int i = 0; i < MANY; i++)
		changed += intern(c, (struct sample){ .offset = i, .object = 2 }).backtrace !=
			   kept[i].backtrace;
	qsort(kept, MANY, sizeof(*kept), compare_ids);
	for (int i = 0; i < MANY; i++) {
		repeats += i && kept[i].stack == kept[i - 1].stack;
		sp_backtrace_drop(kept[i].backtrace);
	}
	CHECK_EQUAL(changed, 0);
	CHECK_EQUAL(repeats, 0);
	check_all_is_freed();
}

static sp_string late;

static void hold_late(void)
{
	unit_waiter = NULL;
	sp_backtrace_get(late.backtrace);
}

TEST(a_handler_may_store_one_that_is_being_collected)
{
	struct sp_context *c = start();

	late = intern(c, (struct sample){ .offset = 1 });
	unit_waiter = hold_late;
	sp_backtraces_collect();
	CHECK(intern(c, (struct sample){ .offset = 1 }).backtrace == late.backtrace);
	sp_backtrace_drop(late.backtrace);
	check_all_is_freed();
}

TEST(a_full_budget_skips_the_event_and_asks_for_a_collection)
{
	struct sp_context *c = start();
	sp_size budget = unit_budget;

	intern(c, (struct sample){ .offset = 1 });
	unit_budget = unit_allocated;
	CHECK_EQUAL(intern(c, (struct sample){ .offset = 2 }).stack, 0);
	CHECK(sp_stopped(c));
	CHECK(sp_backtraces_need_collecting());
	unit_budget = budget;
	check_all_is_freed();
}

#define ROUNDS 20000
#define VARIETY 64

static struct handler {
	pthread_t thread;
	struct sp_context *c;
	unsigned long sequence; /* odd while it runs */
	int faults;
} handlers[UNIT_CPUS - 1];

static int running_handlers;

static void wait_for_handlers(void)
{
	for (int i = 0; i < UNIT_CPUS - 1; i++) {
		unsigned long seen = __atomic_load_n(&handlers[i].sequence, __ATOMIC_SEQ_CST);

		while (seen % 2 && __atomic_load_n(&handlers[i].sequence, __ATOMIC_SEQ_CST) == seen)
			sched_yield();
	}
}

/* Keeps one backtrace from each round to the next, as a global would. */
static void *run_handlers(void *argument)
{
	struct handler *handler = argument;
	sp_string kept = SP_EMPTY;

	for (sp_u32 round = 0; round < ROUNDS; round++) {
		struct sample now = { .offset = round % VARIETY, .pid = round % 3 };
		struct sample before = { .offset = (round - 1) % VARIETY, .pid = 9 };
		sp_string taken;

		__atomic_fetch_add(&handler->sequence, 1, __ATOMIC_SEQ_CST);
		taken = intern(handler->c, now);
		if (round % VARIETY == 0)
			sched_yield();
		handler->faults += taken.backtrace->frames->frames[0].offset != now.offset;
		sp_backtrace_get(taken.backtrace);
		if (kept.stack) {
			handler->faults += intern(handler->c, before).stack != kept.stack;
			sp_backtrace_drop(kept.backtrace);
		}
		kept = taken;
		__atomic_fetch_add(&handler->sequence, 1, __ATOMIC_SEQ_CST);
	}
	sp_backtrace_drop(kept.backtrace);
	__atomic_fetch_sub(&running_handlers, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

TEST(collection_races_with_handlers)
{
	start();
	unit_waiter = wait_for_handlers;
	running_handlers = UNIT_CPUS - 1;
	for (int i = 0; i < UNIT_CPUS - 1; i++) {
		handlers[i].c = unit_begin(i + 1);
		pthread_create(&handlers[i].thread, NULL, run_handlers, &handlers[i]);
	}
	while (__atomic_load_n(&running_handlers, __ATOMIC_SEQ_CST))
		sp_backtraces_collect();
	for (int i = 0; i < UNIT_CPUS - 1; i++) {
		pthread_join(handlers[i].thread, NULL);
		CHECK_EQUAL(handlers[i].faults, 0);
	}
	check_all_is_freed();
}
