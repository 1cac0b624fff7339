// SPDX-License-Identifier: GPL-2.0-or-later
/* Arrays against a plain model, their growth, and their behaviour when memory runs out. */
#include <stdint.h>
#include <stdlib.h>

#include "runtime/core/array.h"
#include "runtime/core/samples.h"
#include "testsuite/unit/values.h"

#define MODEL_KEYS 5000

static const struct sp_array_shape numbers = { "numbers", "l", .element = SP_ELEMENT_NUMBER };

static sp_u32 longest_chain(const struct sp_table *table)
{
	sp_u32 longest = 0;

	for (sp_u32 i = 0; i < table->bucket_count; i++) {
		sp_u32 length = 0;

		for (struct sp_entry *entry = *sp_bucket_at(table, i); entry; entry = entry->chain)
			length++;
		longest = length > longest ? length : longest;
	}
	return longest;
}

TEST(random_operations_agree_with_a_model)
{
	static const struct sp_array_shape shape = { "a", "sl", .element = SP_ELEMENT_NUMBER };
	static sp_long model[MODEL_KEYS];
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &shape);
	sp_size before = unit_allocated;
	int faults = 0;

	for (int turn = 0; turn < 100000; turn++) {
		int id = next_random() % MODEL_KEYS;
		const union sp_value *keys =
			SP_VALUES({ .text = SP_BYTES("a key that is longer than a word", id % 32) },
				  { .number = id / 32 });

		faults += sp_array_has(c, array, keys) != (model[id] != 0);
		if (next_random() % 4) {
			faults += sp_array_add(c, array, keys, 1) != ++model[id];
		} else {
			sp_array_delete(c, array, keys);
			model[id] = 0;
		}
	}
	CHECK_EQUAL(faults, 0);
	sp_array_clear(c, array);
	CHECK_EQUAL(unit_allocated, before);
}

TEST(chains_stay_short_for_regular_keys)
{
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &numbers);

	for (int shift = 0; shift <= 48; shift += 12) {
		for (sp_u64 i = 0; i < 40000; i++)
			sp_array_set_number(c, array, KEY(i << shift), 1);
		CHECK_EQUAL(array->table.bucket_count, 40000);
		CHECK(longest_chain(&array->table) <= 20);
		sp_array_clear(c, array);
	}
}

/* Values repeat, so a key that goes down among equal values shows an unstable sort. */
static void check_order(struct sp_context *c, struct sp_array *array, int size, sp_long limit)
{
	SP_ITERATOR(each) = sp_iterate(c, array, -SP_BY_VALUE, limit);
	int expected_key = 96, visited = 0, faults = 0;

	while (sp_next(c, &each)) {
		faults += each.keys[0].number != expected_key;
		expected_key = expected_key + 97 < size ? expected_key + 97 : expected_key % 97 - 1;
		visited++;
	}
	CHECK_EQUAL(faults, 0);
	CHECK_EQUAL(visited, limit < size ? limit : size);
}

TEST(sorting_is_stable_at_every_limit_and_loses_nothing)
{
	static const sp_long limits[] = { 0, 1, 2, 30, 31, 1000, 9999, 10000, SP_NO_LIMIT };
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &numbers);

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		for (int key = 0; key < 10000; key++)
			sp_array_set_number(c, array, KEY(key), key % 97);
		check_order(c, array, 10000, limits[i]);
		check_order(c, array, 10000, SP_NO_LIMIT);
		for (int key = 0; key < 10000; key++)
			sp_array_delete(c, array, KEY(key));
		CHECK(!array->table.head.next && array->table.last == &array->table.head);
	}
}

TEST(an_inner_sort_leaves_the_outer_loop_alone)
{
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &numbers);
	sp_long pairs = 0;
	sp_size before;

	for (int key = 1; key <= 3; key++)
		sp_array_set_number(c, array, KEY(key), 0);
	before = unit_allocated;
	SP_ITERATOR(outer) = sp_iterate(c, array, SP_UNSORTED, SP_NO_LIMIT);
	while (sp_next(c, &outer)) {
		SP_ITERATOR(inner) = sp_iterate(c, array, -SP_BY_KEY, 2);

		while (sp_next(c, &inner))
			pairs = pairs * 100 + outer.keys[0].number * 10 + inner.keys[0].number;
	}
	CHECK_EQUAL(pairs, 131223223332);
	CHECK_EQUAL(unit_allocated, before);
}

TEST(deleting_during_a_loop_is_an_error)
{
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &numbers);

	sp_array_set_number(c, array, KEY(1), 0);
	sp_array_set_number(c, array, KEY(2), 0);
	SP_ITERATOR(each) = sp_iterate(c, array, SP_UNSORTED, SP_NO_LIMIT);
	while (sp_next(c, &each))
		sp_array_delete(c, array, KEY(2));
	CHECK_STRING(take_error(c), "an element of 'numbers' was deleted during a foreach over it");
}

TEST(arguments_may_be_borrowed_from_what_is_deleted)
{
	static const struct sp_array_shape shape = { "a", "s", SP_ELEMENT_STRING, 2,
						     .wraps = true };
	struct sp_context *c = unit_begin(0);
	struct sp_array *array = sp_new_array(c, &shape);
	sp_string oldest;

	sp_array_set_string(c, array, NAME(SP_TEXT("a")), SP_TEXT("old"));
	sp_array_set_string(c, array, NAME(SP_TEXT("b")), SP_TEXT("b"));
	oldest = sp_array_string(c, array, NAME(SP_TEXT("a")));
	sp_array_set_string(c, array, NAME(oldest), oldest);
	sp_array_delete_slice(c, array, NAME(sp_array_string(c, array, NAME(SP_TEXT("b")))), 1);
	CHECK_STRING(sp_array_string(c, array, NAME(SP_TEXT("old"))), "old");
	CHECK_EQUAL(array->table.count, 1);
}

TEST(no_budget_leaves_an_array_whole)
{
	static const struct sp_array_shape shape = { "a", "l", .element = SP_ELEMENT_STRING };
	struct sp_array *array = sp_new_array(unit_begin(0), &shape);
	sp_size before = unit_allocated;

	for (sp_size budget = 0; budget < 60000; budget += 997) {
		struct sp_context *c = unit_begin(0);
		int stored = -1;

		unit_budget = before + budget;
		while (!sp_stopped(c))
			sp_array_set_string(c, array, KEY(++stored), SP_TEXT("value"));
		CHECK(c->status == SP_SKIPPED && array->table.count == (sp_u32)stored);
		CHECK(!stored || sp_array_has(c, array, KEY(stored - 1)));
		sp_array_clear(c, array);
		CHECK_EQUAL(unit_allocated, before);
	}
	unit_budget = -1;
}

TEST(two_cpus_accumulate_on_cache_lines_of_their_own)
{
	static const struct sp_array_shape shape = { "a", "sl", .element = SP_ELEMENT_STATISTIC };
	struct sp_array *array = sp_new_array(unit_begin(0), &shape);
	const char *text = "keys of every length up to more than a word";

	/* Each key comes twice in a row on each CPU, and differs from the last in one place. */
	for (sp_u32 turn = 0; turn < 4 * 80; turn++) {
		struct sp_context *c = unit_begin(turn % 2);
		const struct sp_entry *entry;

		sp_array_accumulate(c, array,
				    SP_VALUES({ .text = SP_BYTES(text, (turn + 4) / 8) },
					      { .number = turn / 8 }),
				    turn);
		entry = array->live->of_slot[c->slot]->latest;
		CHECK(entry != array->live->of_slot[1]->latest || c->slot == 1);
		CHECK_EQUAL(entry->size % SP_CACHE_LINE, 0);
	}
	for (sp_u32 first = 0; first < 4 * 80; first += 4) {
		sp_aggregate all =
			sp_array_aggregate(unit_begin(0), array,
					   SP_VALUES({ .text = SP_BYTES(text, (first + 4) / 8) },
						     { .number = first / 8 }));

		CHECK_EQUAL(sp_count(all), 4);
		CHECK_EQUAL(sp_sum(unit_begin(0), all), 4 * first + 6);
	}
	CHECK(!array->live->of_slot[1]->latest && !array->live->of_slot[2]->latest);
}

TEST(cpus_do_not_each_copy_more_keys_than_their_share)
{
	static const struct sp_array_shape shape = { "a", "l", .element = SP_ELEMENT_STATISTIC,
						     .statistic.histogram = SP_HISTOGRAM_LOG };
	const sp_size key_count = 1000, one_copy = key_count * sp_samples_size(&shape.statistic);
	struct sp_array *array;

	unit_budget = unit_allocated + 3 * one_copy / 2;
	array = sp_new_array(unit_begin(0), &shape);
	for (sp_size i = 0; i < key_count * UNIT_CPUS; i++) {
		struct sp_context *c = unit_begin(i % UNIT_CPUS);

		c->may_sleep = true;
		sp_array_accumulate(c, array, KEY(i / UNIT_CPUS), i % UNIT_CPUS);
		CHECK(!sp_stopped(c) && c->may_sleep);
	}
	for (sp_size key = 0; key < key_count; key++) {
		struct sp_context *c = unit_begin(0);

		CHECK_EQUAL(sp_sum(c, sp_array_aggregate(c, array, KEY(key))), 0 + 1 + 2 + 3);
	}
	unit_budget = SIZE_MAX;
}

TEST(a_snapshot_leaves_out_what_is_added_after_it)
{
	static const struct sp_array_shape shape = { "a", "l", .has_counters = true,
						     .is_read_by_snapshot = true };
	struct sp_array *array = sp_new_array(unit_begin(0), &shape);
	struct sp_context *reader = unit_begin(2);

	reader->slot = 0;
	sp_array_count(unit_begin(0), array, KEY(7), 1);
	sp_array_count(unit_begin(1), array, KEY(7), 20);
	sp_detach_context_tables(array);
	sp_array_count(unit_begin(0), array, KEY(7), 300);
	sp_merge_detached_tables(reader, array);
	sp_array_count(reader, array, KEY(7), 4000);
	CHECK_EQUAL(sp_array_number(reader, array, KEY(7)), 4021);
	sp_array_clear(reader, array);
	sp_detach_context_tables(array);
	sp_merge_detached_tables(reader, array);
	CHECK_EQUAL(sp_array_number(reader, array, KEY(7)), 300);
}

TEST(keys_that_several_cpus_add_keep_the_order_of_insertion)
{
	static const struct sp_array_shape shape = { "a", "l", .has_counters = true };
	struct sp_array *array = sp_new_array(unit_begin(0), &shape);
	struct sp_iterator iterator;
	sp_long expected = 0;

	for (int round = 0; round < 2; round++)
		for (int key = 0; key < 100; key++)
			sp_array_count(unit_begin(next_random() % UNIT_CPUS), array, KEY(key), 1);
	iterator = sp_iterate(unit_begin(0), array, SP_UNSORTED, 1000);
	while (sp_next(unit_begin(0), &iterator)) {
		CHECK_EQUAL(iterator.keys[0].number, expected++);
		CHECK_EQUAL(*(sp_long *)iterator.value, 2);
	}
	sp_end_iteration(&iterator);
	CHECK_EQUAL(expected, 100);
}
