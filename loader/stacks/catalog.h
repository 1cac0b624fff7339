/* SPDX-License-Identifier: GPL-2.0-or-later */
/* staprun's record of the module's objects. It loads their tables, and keeps their names. */
#ifndef SPILE_LOADER_STACKS_CATALOG_H
#define SPILE_LOADER_STACKS_CATALOG_H

#include "lib/object/perf_map.h"
#include "loader/stacks/image.h"
#include "loader/stacks/recent_files.h"
#include "loader/stacks/work_queue.h"

struct catalog_entry {
	uint32_t number;
	char *path;
	bool is_loading;
	struct image *image; /* NULL if the file could not be read, and for generated code */

	/* Only for generated code. */
	struct perf_map *perf_map;
	size_t perf_map_size, misses;
	double reread_at;     /* not before then, in seconds */
	size_t uploaded_size; /* of the perf map, when the module last got its names */
};

/* Only the front end's main thread uses it. Worker threads get `reader` and one image each. */
struct catalog {
	struct image_reader reader;
	struct object_dir directory;
	struct uploader uploader;
	struct work_queue *loads;
	struct load *backlog, *backlog_tail; /* waiting for room in `loads`, oldest first */
	double heartbeat_at;		     /* when the last was sent, in seconds */
	struct recent_files recent;
	bool has_preloaded;    /* so that further objects are loaded on demand */
	bool is_final;	       /* the module is sent nothing more */
	size_t perf_map_bytes; /* of all perf maps together */
	bool perf_maps_overflowed;
	char *demangled_name; /* of the frame that was named last */
	struct image *images;
	struct catalog_entry *entries[SP_MAX_OBJECTS];
};

/* Reads the descriptions of new objects, and starts to load their tables. */
void catalog_update(struct catalog *catalog);
/* Sends the module the tables that are ready. Call it when work_queue_fd(loads) is readable. */
void catalog_poll(struct catalog *catalog);
/* Blocks until the tables of all known objects have been sent. */
void catalog_wait(struct catalog *catalog);
/* The last update, which includes what perf maps have gained. It blocks. */
void catalog_finalize(struct catalog *catalog);
/* Nothing in the module, or on its way from there, refers to that object any more. */
void catalog_release(struct catalog *catalog, uint32_t number);
void catalog_free(struct catalog *catalog);

/* Blocks while the object is loading. NULL if the module has no such object. */
struct catalog_entry *catalog_find(struct catalog *catalog, uint32_t number);

#endif
