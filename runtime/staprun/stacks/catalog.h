/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The objects that the module has met, and what staprun keeps in order to name their frames. */
#ifndef SPILE_STAPRUN_STACKS_CATALOG_H
#define SPILE_STAPRUN_STACKS_CATALOG_H

#include "lib/object/perf_map.h"
#include "runtime/staprun/stacks/embedded.h"
#include "runtime/staprun/stacks/origin.h"
#include "runtime/staprun/stacks/service.h"
#include "runtime/staprun/stacks/upload.h"

/* The contents of a file, shared by all its copies. */
struct image {
	struct image *next;
	struct buffer identity;
	uint64_t size;
	unsigned users;
	const struct embedded_object *embedded; /* or NULL */
	struct origin origin;
	struct buffer symbols; /* unless it is embedded; read on first use */
	bool sought_symbols, lacks_lines;
	struct sp_object_binding binding;
};

struct catalog_entry {
	uint32_t number;
	char *path;
	struct image *image; /* NULL if the file could not be read, and for generated code */

	struct perf_map *perf_map; /* only for generated code */
	size_t perf_map_size, misses;
	double reread_at;     /* not before then, in seconds */
	size_t uploaded_size; /* of the perf map, when the module last got its names */
};

struct catalog {
	const struct stack_options *options;
	struct object_folder folder;
	struct uploader uploader;
	struct parsers parsers;
	bool uploads_names, uploads_lines, keeps_files;
	bool is_settled;       /* the traced processes have written all that matters */
	size_t perf_map_bytes; /* in all */
	bool perf_maps_overflowed;
	struct embedded_object *embedded;
	struct image *images;
	struct catalog_entry *entries[SP_MAX_OBJECTS];
};

/* Takes in the objects that are new, and gives the module their tables. */
void catalog_update(struct catalog *catalog);
/* The same for the last time, with what perf maps have gained. */
void catalog_settle(struct catalog *catalog);
/* The module met generated code that it has no name for. */
void catalog_renew_names(struct catalog *catalog, uint32_t number);
/* Nothing in the module, or on its way from there, refers to that object any more. */
void catalog_release(struct catalog *catalog, uint32_t number);
void catalog_free(struct catalog *catalog);

/* NULL if the module has no such object. */
struct catalog_entry *catalog_find(struct catalog *catalog, uint32_t number);

/* As parsers_source_lines(), and gives their number. */
size_t image_source_lines(struct catalog *catalog, struct image *image, uint64_t offset,
			  struct source_line lines[MOST_INLINED]);

/* These two give NULL if there is none. Only an embedded image's names are yet to be demangled. */
const struct sp_symbol_table *image_symbols(struct catalog *catalog, struct image *image);
const struct perf_map_symbol *catalog_find_generated(struct catalog *catalog,
						     struct catalog_entry *entry, uint64_t address);

#endif
