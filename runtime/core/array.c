// SPDX-License-Identifier: GPL-2.0-or-later
/* Creating arrays, and reading, setting and deleting their elements. */
#include "array.h"

#include "samples.h"

#define SHARDS_PER_CPU 4
#define MOST_SHARDS (SP_ALLOC_MAX / sizeof(struct sp_shard))
#define BUDGET_PER_SHARD (32 * 1024) /* so that empty shards take about 1% of it */

static bool has_context_tables(const struct sp_array_shape *shape)
{
	return shape->element == SP_ELEMENT_STATISTIC || shape->has_counters;
}

static struct sp_layout layout_of(const struct sp_array *array)
{
	const struct sp_array_shape *shape = array->shape;
	struct sp_layout layout = { .value_size = sizeof(union sp_value), .granule = 1 };

	/* The kernel randomises both addresses, so traced programs cannot choose colliding keys. */
	layout.seed = sp_hash_word(sp_hash_word(0, (sp_size)array), (sp_size)shape);
	for (; shape->keys[layout.key_count]; layout.key_count++)
		if (shape->keys[layout.key_count] == 's')
			layout.string_keys |= 1 << layout.key_count;
	if (shape->element == SP_ELEMENT_STATISTIC)
		layout.value_size = sp_samples_size(&shape->statistic);
	/* Avoids false sharing between CPUs that update their own entries. */
	if (has_context_tables(shape))
		layout.granule = SP_CACHE_LINE;
	return layout;
}

struct sp_array *sp_new_array(struct sp_context *c, const struct sp_array_shape *shape)
{
	struct sp_array *array;

	if (!sp_check_shape(c, &shape->statistic))
		return NULL;
	array = sp_alloc_unshared(c, sizeof(*array));
	if (!array)
		return NULL;
	array->shape = shape;
	array->layout = layout_of(array);
	sp_table_init(&array->table, &array->layout);
	if (has_context_tables(shape))
		sp_create_context_tables(c, array);
	return sp_stopped(c) ? NULL : array;
}

void sp_new_shards(struct sp_context *c, struct sp_lock *lock, const struct sp_array_shape *shape)
{
	sp_u32 count = 1;

	while (count < SHARDS_PER_CPU * sp_cpu_count() && count < MOST_SHARDS &&
	       count < sp_memory_budget() / BUDGET_PER_SHARD)
		count *= 2;
	lock->shard_mask = count - 1;
	lock->shards = sp_alloc_unshared(c, count * sizeof(*lock->shards));
	for (sp_u32 i = 0; i < count && !sp_stopped(c); i++)
		lock->shards[i].array = sp_new_array(c, shape);
}

static void free_element(struct sp_context *c, struct sp_array *array, struct sp_entry *entry)
{
	if (array->shape->element == SP_ELEMENT_STRING)
		sp_store_string(c, sp_value_of(&array->table, entry), SP_EMPTY);
	sp_free_entry(&array->table.layout, entry);
}

static void free_elements(struct sp_context *c, struct sp_array *array, struct sp_link *list)
{
	while (list) {
		struct sp_entry *entry = sp_entry_at(list);

		list = list->next;
		free_element(c, array, entry);
		sp_pace(c, 1);
	}
}

static void remove_element(struct sp_array *array, struct sp_table *table, struct sp_entry *entry)
{
	sp_table_remove(table, entry);
	if (table == &array->table)
		array->deletions++;
}

bool sp_has_room(struct sp_context *c, const struct sp_array_shape *shape, sp_u32 count)
{
	if (shape->wraps || !shape->capacity || count < shape->capacity)
		return true;
	if (shape->capacity_is_default)
		sp_fail(c, "Array overflow, check MAXMAPENTRIES");
	else
		sp_fail(c, "Array overflow, check size limit (%u)", shape->capacity);
	return false;
}

static SP_NOINLINE void evict_if_full(struct sp_context *c, struct sp_array *array,
				      struct sp_table *table)
{
	struct sp_entry *oldest = sp_entry_at(table->head.next);

	if (table->count < (array->shape->capacity ?: SP_WRAP_CAPACITY))
		return;
	remove_element(array, table, oldest);
	free_element(c, array, oldest);
}

void sp_insert_entry(struct sp_context *c, struct sp_array *array, struct sp_table *table,
		     struct sp_entry *entry)
{
	if (array->shape->wraps)
		evict_if_full(c, array, table);
	sp_table_add(c, table, entry);
}

static struct sp_entry *new_element(struct sp_context *c, struct sp_array *array,
				    const union sp_value *keys)
{
	if (!sp_has_room(c, array->shape, array->table.count))
		return NULL;
	return sp_new_entry(c, &array->table.layout, keys);
}

static SP_ALWAYS_INLINE struct sp_entry *find(struct sp_context *c, struct sp_array *array,
					      const union sp_value *keys)
{
	sp_gather(c, array);
	return sp_table_find(c, &array->table, keys);
}

void *sp_element_at(struct sp_context *c, struct sp_array *array, const union sp_value *keys)
{
	struct sp_entry *entry = find(c, array, keys);

	if (!entry) {
		entry = new_element(c, array, keys);
		if (!entry)
			return NULL;
		sp_insert_entry(c, array, &array->table, entry);
	}
	return sp_value_of(&array->table, entry);
}

sp_long sp_array_number(struct sp_context *c, struct sp_array *array, const union sp_value *keys)
{
	struct sp_entry *entry = find(c, array, keys);

	return entry ? *(sp_long *)sp_value_of(&array->table, entry) : 0;
}

sp_string sp_array_string(struct sp_context *c, struct sp_array *array, const union sp_value *keys)
{
	struct sp_entry *entry = find(c, array, keys);

	return entry ? *(sp_string *)sp_value_of(&array->table, entry) : SP_EMPTY;
}

sp_aggregate sp_array_aggregate(struct sp_context *c, struct sp_array *array,
				const union sp_value *keys)
{
	struct sp_entry *entry = find(c, array, keys);

	return (sp_aggregate){ entry ? sp_value_of(&array->table, entry) : &sp_no_samples,
			       &array->shape->statistic };
}

bool sp_array_has(struct sp_context *c, struct sp_array *array, const union sp_value *keys)
{
	return find(c, array, keys);
}

void sp_array_set_number(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_long value)
{
	sp_long *number = sp_element_at(c, array, keys);

	if (number)
		*number = value;
}

sp_long sp_array_add(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
		     sp_long amount)
{
	sp_long *number = sp_element_at(c, array, keys);

	if (!number)
		return 0;
	*number = (sp_long)((sp_u64)*number + amount);
	return *number;
}

void sp_array_set_string(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			 sp_string value)
{
	struct sp_entry *entry = find(c, array, keys);

	if (entry) {
		sp_store_string(c, sp_value_of(&array->table, entry), value);
		return;
	}
	entry = new_element(c, array, keys);
	if (!entry)
		return;
	/* The value is copied first, since it may belong to the element that this one displaces. */
	if (sp_store_string(c, sp_value_of(&array->table, entry), value))
		sp_insert_entry(c, array, &array->table, entry);
	else
		free_element(c, array, entry);
}

void sp_array_delete(struct sp_context *c, struct sp_array *array, const union sp_value *keys)
{
	struct sp_entry *entry = find(c, array, keys);

	if (entry) {
		remove_element(array, &array->table, entry);
		free_element(c, array, entry);
	}
}

void sp_array_clear(struct sp_context *c, struct sp_array *array)
{
	sp_gather(c, array);
	array->deletions++;
	free_elements(c, array, sp_table_take_all(&array->table));
}

void sp_clear_shards(struct sp_context *c, const struct sp_lock *lock)
{
	for (sp_u32 i = 0; i <= lock->shard_mask; i++)
		sp_array_clear(c, lock->shards[i].array);
}

bool sp_array_has_slice(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			unsigned int given)
{
	sp_gather(c, array);
	return sp_table_search(c, &array->table, array->table.head.next, keys, given);
}

void sp_array_delete_slice(struct sp_context *c, struct sp_array *array, const union sp_value *keys,
			   unsigned int given)
{
	struct sp_link *rest, *removed = NULL;
	struct sp_entry *entry;

	sp_gather(c, array);
	rest = array->table.head.next;
	while ((entry = sp_table_search(c, &array->table, rest, keys, given))) {
		rest = entry->link.next;
		remove_element(array, &array->table, entry);
		entry->link.next = removed;
		removed = &entry->link;
		sp_pace(c, 1);
	}
	/* They are freed last, since the keys may be borrowed from one of them. */
	free_elements(c, array, removed);
}
