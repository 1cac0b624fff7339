/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An array is a hash table, protected by its global's lock. An array of statistics also has a table
 * for each CPU, which "<<<" updates under the shared form of that lock. Any other operation holds
 * the lock exclusively, and first merges the per-CPU tables into the main one.
 */
#ifndef SPILE_CORE_ARRAY_H
#define SPILE_CORE_ARRAY_H

#include "table.h"

struct sp_cpu_table {
	struct sp_table table;
	/* Caches the last entry used, since keys tend to repeat. NULL with more than two keys. */
	struct sp_entry *latest;
	sp_u32 new_keys; /* not in the main table; counted only if the array can overflow */
};

struct sp_array {
	const struct sp_array_shape *shape;
	struct sp_cpu_table **per_cpu; /* NULL unless the elements are statistics */
	bool needs_merge;	       /* some CPU's table may have entries */
	sp_u32 deletions;
	sp_u32 iterators;
	struct sp_table table;
};

void sp_merge_cpu_tables(struct sp_context *c, struct sp_array *array);

static inline void sp_gather(struct sp_context *c, struct sp_array *array)
{
	if (array->needs_merge)
		sp_merge_cpu_tables(c, array);
}

/* False, with an error raised, if an array of `count` elements can take no more. */
bool sp_has_room(struct sp_context *c, const struct sp_array_shape *shape, sp_u32 count);

/* Adds an entry to one of the array's tables. If the array wraps and is full, evicts the oldest. */
void sp_insert_entry(struct sp_context *c, struct sp_array *array, struct sp_table *table,
		     struct sp_entry *entry);

/* The value in the main table, which is created if it is missing. NULL on failure. */
void *sp_element_at(struct sp_context *c, struct sp_array *array, const union sp_value *keys);

#endif
