/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An array is a hash table, protected by its global's lock. An array of statistics or counters also
 * has a table for each context, which "<<<" or "+=" updates under the shared form of that lock. Any
 * other operation holds the lock exclusively, and first merges those tables into the main one. If
 * only begin and end do such things, the array has no lock.
 *
 * If the array is read by snapshot, the lock protects only the contexts' tables. The main one then
 * belongs to the handlers that take snapshots, which run one at a time.
 */
#ifndef SPILE_CORE_ARRAY_H
#define SPILE_CORE_ARRAY_H

#include "table.h"

struct sp_context_table {
	struct sp_table table;
	/* Caches the last entry used, since keys tend to repeat. NULL with more than two keys. */
	struct sp_entry *latest;
	sp_u32 new_keys; /* not in the main table; counted only if the array can overflow */
	struct sp_context_table *next_filled;
};

struct sp_context_tables {
	/*
	 * Heads a list of all these tables' entries, so that a merge keeps the order of insertion.
	 * CPUs push with an atomic exchange. It is unused if the array wraps, which evicts entries.
	 */
	struct sp_entry *newest;
	struct sp_context_table *filled; /* those that have entries; pushed likewise */
	/* For the keys that a full table lacks. It bounds the copies that many CPUs make. */
	struct sp_context_table *overflow __attribute__((__aligned__(SP_CACHE_LINE)));
	struct sp_context_table *of_slot[]; /* NULL until the context has added something */
};

struct sp_array {
	const struct sp_array_shape *shape;
	struct sp_layout layout;
	struct sp_context_tables *live; /* NULL unless the elements are statistics or counters */
	struct sp_context_tables *detached; /* NULL unless it is read by snapshot */
	sp_u32 most_per_table;		    /* entries */
	bool needs_merge; /* a live table may have entries that readers must see */

	struct sp_spinlock overflow_lock __attribute__((__aligned__(SP_CACHE_LINE)));
	sp_u32 deletions;
	sp_u32 iterators;
	struct sp_table table;
};

/* Can fail. */
void sp_create_context_tables(struct sp_context *c, struct sp_array *array);
void sp_merge_context_tables(struct sp_context *c, struct sp_array *array);

/* The two halves of a snapshot. Only the first needs the lock, and it takes constant time. */
void sp_detach_context_tables(struct sp_array *array);
void sp_merge_detached_tables(struct sp_context *c, struct sp_array *array);

static inline void sp_gather(struct sp_context *c, struct sp_array *array)
{
	if (array->needs_merge)
		sp_merge_context_tables(c, array);
}

/* False, with an error raised, if an array of `count` elements can take no more. */
bool sp_has_room(struct sp_context *c, const struct sp_array_shape *shape, sp_u32 count);

/* Adds an entry to one of the array's tables. If the array wraps and is full, evicts the oldest. */
void sp_insert_entry(struct sp_context *c, struct sp_array *array, struct sp_table *table,
		     struct sp_entry *entry);

/* The value in the main table, which is created if it is missing. NULL on failure. */
void *sp_element_at(struct sp_context *c, struct sp_array *array, const union sp_value *keys);

#endif
