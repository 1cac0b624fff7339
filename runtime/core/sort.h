/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stable sorting of an array's entries, in place and without allocating. */
#ifndef SPILE_CORE_SORT_H
#define SPILE_CORE_SORT_H

#include "array.h"

/* Stands for an entry in a list other than the table's own. */
struct sp_proxy {
	struct sp_link link; /* first, so that one can be cast to the other */
	struct sp_entry *entry;
};

struct sp_sort {
	struct sp_context *c;
	const struct sp_array *array;
	enum sp_order by;
	bool descending;
	bool of_proxies;
};

/* Returns the same links, of which at least the first `limit` are in order; or all, if it is 0. */
struct sp_link *sp_sort_list(struct sp_sort *sort, struct sp_link *list, sp_u64 limit);

#endif
