/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime's source files, and what can be told about them without a compiler. */
#ifndef SPILE_BUILD_SOURCES_H
#define SPILE_BUILD_SOURCES_H

#include "lib/util/cache.h"
#include "lib/util/name_table.h"
#include "lib/util/vector.h"

struct runtime_file {
	const char *name; /* relative to the runtime's folder, such as "core/array.c" */
	const char *text;
	size_t length;
	struct cache_key digest; /* of the name and the text */
	bool is_unit;		 /* a .c file */
	const struct runtime_file *last_includer;
};

typedef VECTOR(struct runtime_file *) runtime_file_list;

struct runtime_sources {
	const char *folder;
	runtime_file_list files; /* sorted */
	struct name_table by_name;
	struct name_table definers;
	struct cache_key digest; /* of them all */
};

/* The headers that every unit under kernel/ starts with. They are precompiled. */
#define RUNTIME_PRELUDE "kernel/prelude.h"
#define RUNTIME_FEATURES "kernel/features.list"
/* The unit that every module has. */
#define RUNTIME_ENTRY "kernel/module.c"

/* Of the folders under kernel/arch, only `architecture` is read. */
struct error *sources_load(struct runtime_sources *sources, const char *architecture);

struct runtime_file *sources_find(const struct runtime_sources *sources, const char *name);

/* Adds the file and every runtime header that it includes. Call it once for each file. */
void sources_add_to_key(const struct runtime_sources *sources, struct runtime_file *file,
			struct cache_key *key);

/* The unit whose text seems to define `symbol`, or NULL. Only its object can confirm it. */
struct runtime_file *sources_likely_definer(struct runtime_sources *sources, const char *symbol);

/* Whether the unit may use kernel headers; the portable core does not. */
bool unit_is_kernel_code(const struct runtime_file *unit);

#endif
