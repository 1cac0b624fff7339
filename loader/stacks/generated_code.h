/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for generated code, from the perf map that its process writes. */
#ifndef SPILE_LOADER_STACKS_GENERATED_CODE_H
#define SPILE_LOADER_STACKS_GENERATED_CODE_H

#include "loader/stacks/catalog.h"

/* Reads the perf map and binds the object, with the names if the module needs them. */
void generated_code_bind(struct catalog *catalog, struct catalog_entry *entry);
/* The module lacked a name. Does the same again, unless it is too soon or too little is new. */
void generated_code_refresh(struct catalog *catalog, struct catalog_entry *entry);

/* Rereads the perf map if it lacks the address. NULL if it still does. */
const struct perf_map_symbol *generated_code_find(struct catalog *catalog,
						  struct catalog_entry *entry, uint64_t address);

#endif
