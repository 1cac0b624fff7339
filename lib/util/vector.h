/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Growing arrays in the arena. A zero-filled vector is empty. */
#ifndef SPILE_UTIL_VECTOR_H
#define SPILE_UTIL_VECTOR_H

#include <stdbool.h>
#include <string.h>

#include "lib/util/arena.h"

#define VECTOR(type)                                                                               \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}

#define vector_push(vector, ...)                                                                   \
	do {                                                                                       \
		__auto_type vector_ = (vector);                                                    \
		__typeof__(*vector_->items) item_ = __VA_ARGS__;                                   \
		vector_->items = arena_make_room(vector_->items, vector_->count,                   \
						 &vector_->capacity, sizeof(item_));               \
		vector_->items[vector_->count++] = item_;                                          \
	} while (0)

/* Declares `cursor` as a pointer to each item. The body must not push to the vector. */
#define vector_each(cursor, vector)                                                                \
	for (__typeof__(*(vector)->items) *cursor = (vector)->items;                               \
	     cursor && cursor < (vector)->items + (vector)->count; cursor++)

typedef VECTOR(const char *) string_list;

static inline bool has_string(const string_list *list, const char *name)
{
	vector_each(each, list)
		if (!strcmp(*each, name))
			return true;
	return false;
}

static inline void add_once(string_list *list, const char *name)
{
	if (!has_string(list, name))
		vector_push(list, name);
}

#endif
