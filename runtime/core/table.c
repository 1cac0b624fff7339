// SPDX-License-Identifier: GPL-2.0-or-later
/* Growing and changing a hash table, and the look-up that equates a backtrace with its text. */
#include "table.h"

#include "backtrace.h"

#define SEGMENT_SIZE (SP_SEGMENT_BUCKETS * sizeof(struct sp_entry *))

void sp_table_init(struct sp_table *table, const struct sp_layout *layout)
{
	*table = (struct sp_table){
		.layout = *layout,
		.segments = &table->only_segment,
		.bucket_count = SP_FEW_BUCKETS,
		.mask = SP_FEW_BUCKETS - 1,
		.last = &table->head,
		.segment_capacity = 1,
		.only_segment = table->few_buckets,
	};
}

static void free_directory(struct sp_table *table)
{
	if (table->segment_capacity > 1)
		sp_free(table->segments, table->segment_capacity * sizeof(*table->segments));
}

struct sp_link *sp_table_take_all(struct sp_table *table)
{
	struct sp_layout layout = table->layout;
	struct sp_link *list = table->head.next;

	if (table->bucket_count > SP_FEW_BUCKETS)
		for (sp_u32 i = 0; i * SP_SEGMENT_BUCKETS < table->bucket_count; i++)
			sp_free(table->segments[i], SEGMENT_SIZE);
	free_directory(table);
	sp_table_init(table, &layout);
	return list;
}

static bool grow_directory(struct sp_context *c, struct sp_table *table)
{
	sp_size size = table->segment_capacity * sizeof(*table->segments);
	struct sp_entry ***segments = 2 * size <= SP_ALLOC_MAX ? sp_try_alloc(c, 2 * size) : NULL;

	if (!segments)
		return false;
	memcpy(segments, table->segments, size);
	free_directory(table);
	table->segments = segments;
	table->segment_capacity *= 2;
	return true;
}

static bool make_room_for_bucket(struct sp_context *c, struct sp_table *table)
{
	sp_u32 index = table->bucket_count / SP_SEGMENT_BUCKETS;
	struct sp_entry **segment;

	if (table->bucket_count != SP_FEW_BUCKETS && table->bucket_count % SP_SEGMENT_BUCKETS)
		return true;
	if (index == table->segment_capacity && !grow_directory(c, table))
		return false;
	segment = sp_try_alloc(c, SEGMENT_SIZE);
	if (!segment)
		return false;
	if (!index)
		memcpy(segment, table->few_buckets, sizeof(table->few_buckets));
	table->segments[index] = segment;
	return true;
}

static void chain_entry(struct sp_table *table, struct sp_entry *entry)
{
	struct sp_entry **bucket = sp_bucket_for(table, entry->hash);

	entry->chain = *bucket;
	*bucket = entry;
}

/*
 * Splits one bucket. If memory is short, chains grow a little longer until a later call succeeds.
 */
static void add_bucket(struct sp_context *c, struct sp_table *table)
{
	sp_u32 index = table->bucket_count;
	struct sp_entry **source, *entry;

	if (!make_room_for_bucket(c, table))
		return;
	if (index > table->mask)
		table->mask = 2 * table->mask + 1;
	table->bucket_count++;
	*sp_bucket_at(table, index) = NULL;
	source = sp_bucket_at(table, index & table->mask >> 1);
	entry = *source;
	*source = NULL;
	while (entry) {
		struct sp_entry *next = entry->chain;

		chain_entry(table, entry);
		entry = next;
	}
}

static bool is_string(const struct sp_layout *layout, sp_u32 position)
{
	return layout->string_keys >> position & 1;
}

struct key_kinds {
	sp_u16 backtraces, lookalikes;
};

static struct key_kinds classify(const struct sp_layout *layout, const union sp_value *keys)
{
	struct key_kinds kinds = { 0 };

	for (sp_u32 i = 0; i < layout->key_count; i++) {
		const sp_string *key = &keys[i].text;

		if (!is_string(layout, i))
			continue;
		if (key->stack)
			kinds.backtraces |= 1 << i;
		else if (key->length > 2 && key->bytes[0] == '0' && key->bytes[1] == 'x')
			kinds.lookalikes |= 1 << i;
	}
	return kinds;
}

static SP_NOINLINE void note_key_kinds(struct sp_table *table, const struct sp_entry *entry)
{
	const struct key_kinds kinds = classify(&table->layout, entry->keys);

	table->backtrace_keys |= kinds.backtraces;
	table->lookalike_keys |= kinds.lookalikes;
}

static SP_NOINLINE void grow(struct sp_context *c, struct sp_table *table)
{
	/* A second bucket catches up on growth that had to wait. */
	for (int i = 0; i < 2 && table->count > table->bucket_count; i++)
		add_bucket(c, table);
}

void sp_table_add(struct sp_context *c, struct sp_table *table, struct sp_entry *entry)
{
	if (table->layout.string_keys)
		note_key_kinds(table, entry);
	chain_entry(table, entry);
	entry->link.next = NULL;
	entry->previous = table->last;
	table->last->next = &entry->link;
	table->last = &entry->link;
	if (++table->count > table->bucket_count)
		grow(c, table);
}

void sp_table_remove(struct sp_table *table, struct sp_entry *entry)
{
	struct sp_entry **place = sp_bucket_for(table, entry->hash);

	while (*place != entry)
		place = &(*place)->chain;
	*place = entry->chain;
	entry->previous->next = entry->link.next;
	if (entry->link.next)
		sp_entry_at(entry->link.next)->previous = entry->previous;
	else
		table->last = entry->previous;
	table->count--;
}

void sp_table_reorder(struct sp_table *table, struct sp_link *list)
{
	table->head.next = list;
	table->last = &table->head;
	for (; list; list = list->next) {
		sp_entry_at(list)->previous = table->last;
		table->last = list;
	}
}

static SP_NOINLINE struct sp_entry *new_entry_of_any_layout(struct sp_context *c,
							    const struct sp_layout *layout,
							    const union sp_value *keys)
{
	sp_size fixed_size = layout->key_count * sizeof(*keys) + layout->value_size;
	sp_size size = sizeof(struct sp_entry) + fixed_size;
	struct sp_entry *entry;
	char *bytes;

	for (sp_u32 i = 0; i < layout->key_count; i++)
		if (is_string(layout, i))
			size += keys[i].text.length;
	size = sp_round_up(size, layout->granule);
	if (size > SP_ALLOC_MAX) {
		sp_fail(c, "the keys of an array element are too long: it must fit in %d bytes",
			SP_ALLOC_MAX);
		return NULL;
	}
	entry = sp_alloc(c, size);
	if (!entry)
		return NULL;
	entry->hash = sp_hash_keys(layout, keys);
	entry->size = size;
	memset(&entry->keys[layout->key_count], 0, layout->value_size);
	bytes = (char *)entry->keys + fixed_size;
	for (sp_u32 i = 0; i < layout->key_count; i++) {
		sp_string *key = &entry->keys[i].text;

		entry->keys[i] = keys[i];
		if (!is_string(layout, i))
			continue;
		if (key->stack) {
			sp_backtrace_get(key->backtrace);
		} else {
			sp_move_bytes(bytes, key->bytes, key->length);
			key->bytes = bytes;
			bytes += key->length;
		}
	}
	return entry;
}

struct sp_entry *sp_new_entry(struct sp_context *c, const struct sp_layout *layout,
			      const union sp_value *keys)
{
	const sp_size size = sizeof(struct sp_entry) + 2 * sizeof(*keys);
	struct sp_entry *entry;

	if (!sp_has_one_numeric_key(layout) || layout->value_size != sizeof(*keys) ||
	    layout->granule != 1)
		return new_entry_of_any_layout(c, layout, keys);
	entry = sp_alloc(c, size);
	if (!entry)
		return NULL;
	entry->hash = sp_hash_word(layout->seed, keys->number);
	entry->size = size;
	entry->keys[0] = *keys;
	entry->keys[1].text = (sp_string){ 0 };
	return entry;
}

static SP_NOINLINE void free_entry_with_strings(const struct sp_layout *layout,
						struct sp_entry *entry)
{
	for (sp_u32 i = 0; i < layout->key_count; i++)
		if (is_string(layout, i) && entry->keys[i].text.stack)
			sp_backtrace_drop(entry->keys[i].text.backtrace);
	sp_free(entry, entry->size);
}

void sp_free_entry(const struct sp_layout *layout, struct sp_entry *entry)
{
	if (layout->string_keys)
		free_entry_with_strings(layout, entry);
	else
		sp_free(entry, entry->size);
}

static bool matches(struct sp_context *c, const struct sp_table *table,
		    const struct sp_entry *entry, const union sp_value *keys, unsigned int given)
{
	for (sp_u32 i = 0; i < table->layout.key_count; i++) {
		if (!(given >> i & 1))
			continue;
		if (is_string(&table->layout, i) ? !sp_equal(c, keys[i].text, entry->keys[i].text)
						 : keys[i].number != entry->keys[i].number)
			return false;
	}
	return true;
}

struct sp_entry *sp_table_search(struct sp_context *c, const struct sp_table *table,
				 struct sp_link *list, const union sp_value *keys,
				 unsigned int given)
{
	for (; list && !matches(c, table, sp_entry_at(list), keys, given); list = list->next)
		sp_pace(c, 1);
	return sp_entry_at(list);
}

/* Tries every choice of the backtraces at `positions` as text. */
static struct sp_entry *find_as_text(struct sp_context *c, const struct sp_table *table,
				     const union sp_value *keys, sp_u32 positions)
{
	union sp_value mixed[SP_KEYS_MAX] = { 0 };
	struct sp_entry *entry = NULL;
	char *mark = c->scratch;

	for (sp_u32 choice = positions; choice && !entry; choice = (choice - 1) & positions) {
		for (sp_u32 i = 0; i < table->layout.key_count; i++) {
			mixed[i] = keys[i];
			if (choice >> i & 1)
				mixed[i].text = sp_text(c, keys[i].text);
		}
		entry = sp_table_find_same(table, mixed);
		c->scratch = mark;
	}
	return entry;
}

struct sp_entry *sp_table_find_keys(struct sp_context *c, const struct sp_table *table,
				    const union sp_value *keys)
{
	struct sp_entry *entry = sp_table_find_same(table, keys);
	struct key_kinds kinds;

	if (entry || !(table->backtrace_keys | table->lookalike_keys))
		return entry;
	kinds = classify(&table->layout, keys);
	/*
	 * Text cannot be hashed like the backtrace that it equals, so this case searches linearly.
	 */
	if (kinds.lookalikes & table->backtrace_keys)
		return sp_table_search(c, table, table->head.next, keys, ~0U);
	if (kinds.backtraces & table->lookalike_keys)
		return find_as_text(c, table, keys, kinds.backtraces & table->lookalike_keys);
	return NULL;
}
