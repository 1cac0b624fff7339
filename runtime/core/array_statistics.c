// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * "<<<" into an array, on several CPUs at once and in any context. Each holds the global's lock in
 * shared mode, which keeps the main table from changing and excludes other handlers on the same
 * CPU. A CPU writes only its own table, and the atomic flag `needs_merge`.
 */
#include "array.h"
#include "samples.h"

static struct sp_cpu_table *own_table(struct sp_context *c, struct sp_array *array)
{
	struct sp_cpu_table *own = array->per_cpu[c->cpu];

	if (own)
		return own;
	own = sp_alloc_unshared(c, sizeof(*own));
	if (own) {
		sp_table_init(&own->table, &array->table.layout);
		array->per_cpu[c->cpu] = own;
	}
	return own;
}

/* CPUs do not see each other's new keys, so together they may slightly exceed a declared size. */
static struct sp_entry *add_own_entry(struct sp_context *c, struct sp_array *array,
				      struct sp_cpu_table *own, const union sp_value *keys)
{
	bool is_new = array->shape->capacity && !sp_table_find(c, &array->table, keys);
	struct sp_entry *entry;

	if (is_new && !sp_has_room(c, array->shape, array->table.count + own->new_keys))
		return NULL;
	entry = sp_new_entry(c, &own->table.layout, keys);
	if (!entry)
		return NULL;
	own->new_keys += is_new;
	sp_insert_entry(c, array, &own->table, entry);
	if (!__atomic_load_n(&array->needs_merge, __ATOMIC_RELAXED))
		__atomic_store_n(&array->needs_merge, true, __ATOMIC_RELAXED);
	return entry;
}

static struct sp_samples *find_or_add_samples(struct sp_context *c, struct sp_array *array,
					      const union sp_value *keys)
{
	struct sp_cpu_table *own;
	struct sp_entry *entry;

	/*
	 * Only begin, end and error get here while they may sleep. They run alone, without locks.
	 */
	if (c->may_sleep)
		return sp_element_at(c, array, keys);
	own = own_table(c, array);
	if (!own)
		return NULL;
	entry = sp_table_find(c, &own->table, keys);
	if (!entry)
		entry = add_own_entry(c, array, own, keys);
	own->latest = own->table.layout.key_count <= 2 ? entry : NULL;
	return entry ? sp_value_of(&own->table, entry) : NULL;
}

static __attribute__((__noinline__)) void look_up_and_accumulate(struct sp_context *c,
								 struct sp_array *array,
								 const union sp_value *keys,
								 sp_long value)
{
	struct sp_samples *samples = find_or_add_samples(c, array, keys);

	if (samples)
		sp_add_sample(samples, &array->shape->statistic, value);
}

/* The fast path, for the same keys as last time. It costs half as much as hashing. */
static SP_ALWAYS_INLINE void *latest_samples(const struct sp_cpu_table *own,
					     const union sp_value *keys)
{
	union sp_value *known;

	if (!own || !own->latest)
		return NULL;
	known = own->latest->keys;
	if (!sp_same_key(keys, known, own->table.layout.string_keys & 1))
		return NULL;
	if (own->table.layout.key_count == 1)
		return known + 1;
	return sp_same_key(keys + 1, known + 1, own->table.layout.string_keys & 2) ? known + 2
										   : NULL;
}

void sp_array_accumulate(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value)
{
	struct sp_samples *samples = latest_samples(array->per_cpu[c->cpu], keys);

	if (samples)
		sp_add_sample(samples, &array->shape->statistic, value);
	else
		look_up_and_accumulate(c, array, keys, value);
}

static void merge_entry(struct sp_context *c, struct sp_array *array, struct sp_entry *entry)
{
	struct sp_table *table = &array->table;
	struct sp_entry *total = sp_table_find(c, table, entry->keys);

	if (!total) {
		sp_insert_entry(c, array, table, entry);
		return;
	}
	sp_merge_samples(sp_value_of(table, total), sp_value_of(table, entry),
			 &array->shape->statistic);
	sp_free_entry(&table->layout, entry);
}

void sp_merge_cpu_tables(struct sp_context *c, struct sp_array *array)
{
	for (sp_u32 cpu = 0, count = sp_cpu_count(); cpu < count; cpu++) {
		struct sp_cpu_table *part = array->per_cpu[cpu];

		if (!part || !part->table.count)
			continue;
		part->new_keys = 0;
		part->latest = NULL;
		for (struct sp_link *list = sp_table_take_all(&part->table); list;) {
			struct sp_entry *entry = sp_entry_at(list);

			list = list->next;
			merge_entry(c, array, entry);
			sp_pace(c, 1);
		}
	}
	array->needs_merge = false;
}
