/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names of generated code, from the "START SIZE name" lines of a /tmp/perf-PID.map file. */
#ifndef SPILE_OBJECT_PERF_MAP_H
#define SPILE_OBJECT_PERF_MAP_H

#include <stddef.h>
#include "formats/stack_protocol.h"
#include <stdint.h>

struct perf_map;

struct perf_map_symbol {
	uint64_t start, size;
	char *name;
};

struct perf_map *perf_map_new(void);
void perf_map_free(struct perf_map *map); /* accepts NULL */

/* Takes the file's next bytes, which may end within a line. Malformed lines are ignored. */
void perf_map_append(struct perf_map *map, const char *bytes, size_t size);

/* The latest entry that covers `address`, or NULL. Valid until the next append. */
const struct perf_map_symbol *perf_map_find(const struct perf_map *map, uint64_t address);

/* A table of the entries in as many windows as there are, lowest first. The caller frees it. */
struct sp_symbol_table *perf_map_symbol_table(const struct perf_map *map,
					      struct sp_code_windows *windows);

#endif
