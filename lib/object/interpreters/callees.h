/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds what has no symbol in a stripped interpreter, starting from an exported function. */
#ifndef SPILE_OBJECT_INTERPRETERS_CALLEES_H
#define SPILE_OBJECT_INTERPRETERS_CALLEES_H

#include "lib/object/interpreters/recognizer.h"

struct code_range {
	uint64_t start, size;
};

/* The largest function within `depth` direct calls of `caller`. Its size is 0 if there is none. */
struct code_range largest_callee(const struct recognition *found, const char *caller,
				 unsigned depth);

/* On x86-64, the first wanted variable that `caller` or such a function uses. Else 0. */
uint64_t find_used_variable(const struct recognition *found, const char *caller, unsigned depth,
			    bool (*is_wanted)(const struct object *object, uint64_t address));

#endif
