// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * "<<<" and "+=" into an array, in several contexts at once. A context writes only its own table,
 * the atomics `needs_merge`, `newest` and `filled`, and under overflow_lock the table that all
 * share. A merge overlaps none of that; see array.h.
 */
#include "array.h"
#include "samples.h"

/* With one busy context on each CPU, an array's tables take at most this fraction of the budget. */
#define BUDGET_SHARE 8

static struct sp_context_tables *new_tables(struct sp_context *c)
{
	return sp_alloc_unshared(c, sizeof(struct sp_context_tables) +
					    sp_context_count() * sizeof(struct sp_context_table *));
}

void sp_create_context_tables(struct sp_context *c, struct sp_array *array)
{
	const sp_u64 most = sp_memory_budget() / BUDGET_SHARE / sp_cpu_count() /
			    (SP_CACHE_LINE + array->layout.value_size);

	array->most_per_table = most < __INT_MAX__ ? most : __INT_MAX__;
	array->live = new_tables(c);
	if (array->shape->is_read_by_snapshot)
		array->detached = new_tables(c);
}

static struct sp_context_table *table_at(struct sp_context *c, const struct sp_array *array,
					 struct sp_context_table **place)
{
	if (!*place) {
		*place = sp_alloc_unshared(c, sizeof(**place));
		if (*place)
			sp_table_init(&(*place)->table, &array->layout);
	}
	return *place;
}

/* Contexts do not see each other's new keys, so together they may slightly exceed a declared size.
 */
static struct sp_entry *add_entry(struct sp_context *c, struct sp_array *array,
				  struct sp_context_table *part, const union sp_value *keys)
{
	/* The main table cannot be read while a snapshot's handler may be changing it. */
	const struct sp_table *main = array->detached ? NULL : &array->table;
	bool is_new = array->shape->capacity && !(main && sp_table_find(c, main, keys));
	struct sp_entry *entry;

	if (is_new && !sp_has_room(c, array->shape, (main ? main->count : 0) + part->new_keys))
		return NULL;
	entry = sp_new_entry(c, &array->layout, keys);
	if (!entry)
		return NULL;
	part->new_keys += is_new;
	if (!part->table.count)
		part->next_filled =
			__atomic_exchange_n(&array->live->filled, part, __ATOMIC_RELAXED);
	sp_insert_entry(c, array, &part->table, entry);
	if (!array->shape->wraps)
		entry->older = __atomic_exchange_n(&array->live->newest, entry, __ATOMIC_RELAXED);
	if (main && !__atomic_load_n(&array->needs_merge, __ATOMIC_RELAXED))
		__atomic_store_n(&array->needs_merge, true, __ATOMIC_RELAXED);
	return entry;
}

static SP_ALWAYS_INLINE void add_value(const struct sp_array *array, void *element, sp_long value)
{
	if (array->shape->has_counters)
		*(sp_u64 *)element += value;
	else
		sp_add_sample(element, &array->shape->statistic, value);
}

static void add_to_overflow(struct sp_context *c, struct sp_array *array,
			    const union sp_value *keys, sp_long value)
{
	const bool may_sleep = c->may_sleep;
	struct sp_context_table *shared;
	struct sp_entry *entry = NULL;

	if (!sp_spin_lock(&array->overflow_lock)) {
		sp_skip(c, SP_SKIP_LOCK);
		return;
	}
	c->may_sleep = false;
	shared = table_at(c, array, &array->live->overflow);
	if (shared)
		entry = sp_table_find(c, &shared->table, keys) ?: add_entry(c, array, shared, keys);
	if (entry)
		add_value(array, sp_value_of(&shared->table, entry), value);
	sp_spin_unlock(&array->overflow_lock);
	c->may_sleep = may_sleep;
}

/* NULL if there is nothing more to do. */
static void *own_element(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value)
{
	struct sp_context_table *own = table_at(c, array, &array->live->of_slot[c->slot]);
	struct sp_entry *entry;

	if (!own)
		return NULL;
	entry = sp_table_find(c, &own->table, keys);
	if (!entry && own->table.count >= array->most_per_table)
		add_to_overflow(c, array, keys, value);
	else if (!entry)
		entry = add_entry(c, array, own, keys);
	own->latest = array->layout.key_count <= 2 ? entry : NULL;
	return entry ? sp_value_of(&own->table, entry) : NULL;
}

static SP_NOINLINE void look_up_and_add(struct sp_context *c, struct sp_array *array,
					const union sp_value *keys, sp_long value)
{
	void *element =
		c->slot ? own_element(c, array, keys, value) : sp_element_at(c, array, keys);

	if (element)
		add_value(array, element, value);
}

/* The fast path, for the same keys as last time. It costs half as much as hashing. */
static SP_ALWAYS_INLINE void *
latest_element(const struct sp_context *c, const struct sp_array *array, const union sp_value *keys)
{
	const struct sp_context_table *own = array->live->of_slot[c->slot];
	union sp_value *known;

	if (!own || !own->latest)
		return NULL;
	known = own->latest->keys;
	if (!sp_same_key(keys, known, array->layout.string_keys & 1))
		return NULL;
	if (array->layout.key_count == 1)
		return known + 1;
	return sp_same_key(keys + 1, known + 1, array->layout.string_keys & 2) ? known + 2 : NULL;
}

void sp_array_accumulate(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value)
{
	struct sp_samples *samples = latest_element(c, array, keys);

	if (samples)
		sp_add_sample(samples, &array->shape->statistic, value);
	else
		look_up_and_add(c, array, keys, value);
}

void sp_array_count(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
		    sp_long amount)
{
	sp_u64 *counter = latest_element(c, array, keys);

	if (counter)
		*counter += amount;
	else
		look_up_and_add(c, array, keys, amount);
}

static void merge_entry(struct sp_context *c, struct sp_array *array, struct sp_entry *entry)
{
	struct sp_table *table = &array->table;
	struct sp_entry *total = sp_table_find(c, table, entry->keys);
	void *part = sp_value_of(table, entry);

	if (!total) {
		sp_insert_entry(c, array, table, entry);
		return;
	}
	if (array->shape->has_counters)
		add_value(array, sp_value_of(table, total), *(sp_long *)part);
	else
		sp_merge_samples(sp_value_of(table, total), part, &array->shape->statistic);
	sp_free_entry(&table->layout, entry);
}

static void merge_list(struct sp_context *c, struct sp_array *array, struct sp_link *list)
{
	while (list) {
		struct sp_entry *entry = sp_entry_at(list);

		list = list->next;
		merge_entry(c, array, entry);
		sp_pace(c, 1);
	}
}

static void merge_tables(struct sp_context *c, struct sp_array *array,
			 struct sp_context_tables *tables)
{
	struct sp_link *oldest = NULL;

	for (struct sp_context_table *part = tables->filled; part; part = part->next_filled) {
		struct sp_link *list = sp_table_take_all(&part->table);

		part->new_keys = 0;
		part->latest = NULL;
		if (array->shape->wraps)
			merge_list(c, array, list);
	}
	tables->filled = NULL;
	for (struct sp_entry *entry = tables->newest; entry; entry = entry->older) {
		entry->link.next = oldest;
		oldest = &entry->link;
		sp_pace(c, 1);
	}
	tables->newest = NULL;
	merge_list(c, array, oldest);
}

void sp_merge_context_tables(struct sp_context *c, struct sp_array *array)
{
	merge_tables(c, array, array->live);
	array->needs_merge = false;
}

void sp_detach_context_tables(struct sp_array *array)
{
	struct sp_context_tables *empty = array->detached;

	array->detached = array->live;
	array->live = empty;
}

void sp_merge_detached_tables(struct sp_context *c, struct sp_array *array)
{
	merge_tables(c, array, array->detached);
}
