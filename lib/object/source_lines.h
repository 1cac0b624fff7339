/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Maps an address to its source line, and to each call that was inlined there. */
#ifndef SPILE_OBJECT_SOURCE_LINES_H
#define SPILE_OBJECT_SOURCE_LINES_H

#include "lib/object/object.h"

/* The strings are valid until the object is closed. */
struct source_line {
	const char *function; /* mangled if the language mangles; NULL if unknown */
	const char *file;     /* NULL if unknown */
	unsigned line;
};

/*
 * Fills `lines` as `addr2line -fi` would: the innermost inlined function first, the real one last.
 * Returns their number, 0 without debug information. Pass a return address minus 1.
 */
size_t object_source_lines(struct object *object, uint64_t address, struct source_line *lines,
			   size_t capacity);

#endif
