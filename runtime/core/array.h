/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An array is a table. In one of statistics each CPU accumulates into a table of its own, and
 * whoever next needs the array's contents first moves those entries into the shared one.
 */
#ifndef SPILE_CORE_ARRAY_H
#define SPILE_CORE_ARRAY_H

#include "table.h"

struct sp_cpu_table {
	struct sp_table table;
	/* A CPU's next event tends to have the same keys. NULL if there are more than two. */
	struct sp_entry *latest;
	sp_u32 new_keys; /* not in the shared table; counted only if the array can overflow */
};

struct sp_array {
	const struct sp_array_shape *shape;
	struct sp_cpu_table **per_cpu; /* NULL unless the elements are statistics */
	bool scattered;		       /* some CPU's table may have entries */
	sp_u32 deletions;
	sp_u32 iterators;
	struct sp_table table;
};

void sp_gather_statistics(struct sp_context *c, struct sp_array *array);

static inline void sp_gather(struct sp_context *c, struct sp_array *array)
{
	if (array->scattered)
		sp_gather_statistics(c, array);
}

/* False, with an error raised, if an array of `count` elements can take no more. */
bool sp_has_room(struct sp_context *c, const struct sp_array_shape *shape, sp_u32 count);

/* Adds an entry to one of the array's tables, in place of the oldest if it wraps and is full. */
void sp_admit(struct sp_context *c, struct sp_array *array, struct sp_table *table,
	      struct sp_entry *entry);

/* The value in the shared table, which is created if it is missing. NULL on failure. */
void *sp_element_at(struct sp_context *c, struct sp_array *array, const union sp_value *keys);

#endif
