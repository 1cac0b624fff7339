/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The hash table behind an array. Entries are also on a list, at first in insertion order. It grows
 * by linear hashing, one bucket for each entry, so an insertion rehashes at most one chain. A table
 * holds pointers into itself and cannot be moved. It has no lock of its own; see array.h.
 */
#ifndef SPILE_CORE_TABLE_H
#define SPILE_CORE_TABLE_H

#include <spile/arrays.h>

#include "base/bytes.h"
#include "context.h"

#define SP_FEW_BUCKETS 8
#define SP_SEGMENT_BUCKETS 512

struct sp_link {
	struct sp_link *next;
};

struct sp_entry {
	struct sp_link link; /* first, so that one can be cast to the other */
	union {
		struct sp_link *previous;
		struct sp_entry *older; /* see sp_context_tables.newest */
	};
	struct sp_entry *chain;
	sp_u32 hash, size;
	union sp_value keys[]; /* followed by the value, and then by the keys' bytes */
};

/* What all tables of one array have in common. */
struct sp_layout {
	sp_u64 seed;
	sp_u32 key_count;
	sp_u32 string_keys; /* a bit for each */
	sp_u32 value_size;
	sp_u32 granule; /* an entry's size is a multiple of this power of two */
};

struct sp_table {
	struct sp_layout layout;
	struct sp_entry ***segments;
	sp_u32 bucket_count, mask;
	sp_u32 count;
	/* A bit for each key position that has held a backtrace, or text that might equal one. */
	sp_u16 backtrace_keys, lookalike_keys;
	struct sp_link head, *last;
	sp_u32 segment_capacity;
	struct sp_entry **only_segment, *few_buckets[SP_FEW_BUCKETS];
};

static inline struct sp_entry *sp_entry_at(struct sp_link *link)
{
	return (struct sp_entry *)link;
}

static inline void *sp_value_of(const struct sp_table *table, struct sp_entry *entry)
{
	return &entry->keys[table->layout.key_count];
}

static inline struct sp_entry **sp_bucket_at(const struct sp_table *table, sp_u32 index)
{
	return &table->segments[index / SP_SEGMENT_BUCKETS][index % SP_SEGMENT_BUCKETS];
}

static inline struct sp_entry **sp_bucket_for(const struct sp_table *table, sp_u32 hash)
{
	sp_u32 index = hash & table->mask;

	return sp_bucket_at(table, index < table->bucket_count ? index : hash & table->mask >> 1);
}

static SP_ALWAYS_INLINE sp_u32 sp_hash_keys(const struct sp_layout *layout,
					    const union sp_value *key)
{
	const union sp_value *end = key + layout->key_count;
	sp_u32 strings = layout->string_keys;
	sp_u64 hash = layout->seed;

	do {
		if (!(strings & 1))
			hash = sp_hash_word(hash, key->number);
		else if (key->text.stack)
			hash = sp_hash_word(hash, key->text.stack);
		else
			hash = sp_hash_bytes(hash, key->text.bytes, key->text.length);
		strings >>= 1;
	} while (++key < end);
	return hash;
}

static SP_ALWAYS_INLINE bool sp_same_key(const union sp_value *key, const union sp_value *other,
					 bool is_string)
{
	if (!is_string)
		return key->number == other->number;
	return key->text.length == other->text.length && key->text.stack == other->text.stack &&
	       sp_same_bytes(key->text.bytes, other->text.bytes, key->text.length);
}

static SP_ALWAYS_INLINE bool sp_same_keys(const struct sp_layout *layout, const union sp_value *key,
					  const union sp_value *other)
{
	const union sp_value *end = key + layout->key_count;
	sp_u32 strings = layout->string_keys;

	while (sp_same_key(key++, other++, strings & 1)) {
		if (key == end)
			return true;
		strings >>= 1;
	}
	return false;
}

/* The fast path. It treats a backtrace and its text as different keys. */
static SP_ALWAYS_INLINE struct sp_entry *sp_table_find_same(const struct sp_table *table,
							    const union sp_value *keys)
{
	sp_u32 hash = sp_hash_keys(&table->layout, keys);
	struct sp_entry *entry = *sp_bucket_for(table, hash);

	while (entry && (entry->hash != hash || !sp_same_keys(&table->layout, keys, entry->keys)))
		entry = entry->chain;
	return entry;
}

/* Arrays by tid(), PID or address are the commonest, so they have paths of their own. */
static inline bool sp_has_one_numeric_key(const struct sp_layout *layout)
{
	return layout->key_count == 1 && !layout->string_keys;
}

static SP_ALWAYS_INLINE struct sp_entry *sp_table_find_number(const struct sp_table *table,
							      sp_long key)
{
	struct sp_entry *entry = *sp_bucket_for(table, sp_hash_word(table->layout.seed, key));

	while (entry && entry->keys[0].number != key)
		entry = entry->chain;
	return entry;
}

void sp_table_init(struct sp_table *table, const struct sp_layout *layout);

/* Empties the table and returns its list of entries, which are now the caller's. */
struct sp_link *sp_table_take_all(struct sp_table *table);

struct sp_entry *sp_table_find_keys(struct sp_context *c, const struct sp_table *table,
				    const union sp_value *keys);

static SP_ALWAYS_INLINE struct sp_entry *
sp_table_find(struct sp_context *c, const struct sp_table *table, const union sp_value *keys)
{
	return sp_has_one_numeric_key(&table->layout) ? sp_table_find_number(table, keys->number)
						      : sp_table_find_keys(c, table, keys);
}

/* The first entry of `list` that matches the keys selected by the bits of `given`, or NULL. */
struct sp_entry *sp_table_search(struct sp_context *c, const struct sp_table *table,
				 struct sp_link *list, const union sp_value *keys,
				 unsigned int given);

/* An entry that is in no table yet, with a value of zeros. NULL if the handler has to stop. */
struct sp_entry *sp_new_entry(struct sp_context *c, const struct sp_layout *layout,
			      const union sp_value *keys);
void sp_free_entry(const struct sp_layout *layout, struct sp_entry *entry);

/* Adds an entry whose keys are not there yet, at the end of the list. */
void sp_table_add(struct sp_context *c, struct sp_table *table, struct sp_entry *entry);
void sp_table_remove(struct sp_table *table, struct sp_entry *entry);

/* Sets the table's order to that of `list`, which must hold all its entries. */
void sp_table_reorder(struct sp_table *table, struct sp_link *list);

#endif
