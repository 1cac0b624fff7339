/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The function table that Go's runtime uses (Go 1.18 and later), which stripping leaves intact. */
#ifndef SPILE_OBJECT_GO_H
#define SPILE_OBJECT_GO_H

#include "lib/object/cursor.h"
#include "lib/object/object.h"

struct go_table {
	size_t count; /* of functions */
	uint64_t text;
	unsigned flags_offset, instruction_size;
	struct cursor names, values, functions;
};

struct go_function {
	const char *name;
	uint64_t start, end; /* addresses */
	unsigned instruction_size;
	bool is_outermost, switches_stacks, is_assembly;
	struct cursor frame_sizes; /* for go_next_frame_size(); empty if it has none */
};

/* `count` is 0 unless it is a Go program. */
struct go_table go_table_open(const struct object *object);
/* False if the entry is damaged. */
bool go_function(const struct go_table *table, size_t number, struct go_function *function);

/*
 * Decodes the next range of code: its end, and its frame size. Before the first call, set *end to
 * the function's start and *size to -1.
 */
bool go_next_frame_size(struct go_function *function, uint64_t *end, int *size);

#endif
