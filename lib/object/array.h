/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Dynamic arrays on the heap, for code that also runs in staprun and so cannot use the arena. */
#ifndef SPILE_OBJECT_ARRAY_H
#define SPILE_OBJECT_ARRAY_H

#include <stdlib.h>

#include "lib/util/vector.h"

/* Appends to a VECTOR() whose `items` its owner frees. vector_each() reads it. */
#define array_push(array, ...)                                                                     \
	do {                                                                                       \
		__auto_type array_ = (array);                                                      \
		__typeof__(*array_->items) item_ = __VA_ARGS__;                                    \
		if (array_->count == array_->capacity) {                                           \
			array_->capacity = array_->capacity * 2 + 16;                              \
			array_->items =                                                            \
				must_realloc(array_->items, array_->capacity * sizeof(item_));     \
		}                                                                                  \
		array_->items[array_->count++] = item_;                                            \
	} while (0)

#define array_sort(array, compare)                                                                 \
	do {                                                                                       \
		if ((array)->count)                                                                \
			qsort((array)->items, (array)->count, sizeof(*(array)->items), compare);   \
	} while (0)

/* How many items have a `field` of at most `key`, in an array that is sorted by that field. */
#define array_count_up_to(array, field, key)                                                       \
	({                                                                                         \
		size_t low_ = 0, high_ = (array)->count;                                           \
		while (low_ < high_) {                                                             \
			size_t middle_ = low_ + (high_ - low_) / 2;                                \
			if ((array)->items[middle_].field <= (key))                                \
				low_ = middle_ + 1;                                                \
			else                                                                       \
				high_ = middle_;                                                   \
		}                                                                                  \
		low_;                                                                              \
	})

#define three_way(left, right) (((left) > (right)) - ((left) < (right)))

#endif
