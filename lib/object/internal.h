/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of an object that are private to this folder. */
#ifndef SPILE_OBJECT_INTERNAL_H
#define SPILE_OBJECT_INTERNAL_H

#include <sys/stat.h>

#include "lib/object/object.h"

enum debug_search {
	DEBUG_SEARCH_NONE,
	DEBUG_SEARCH_LOCAL,
	DEBUG_SEARCH_SERVERS, /* locally, and then by debuginfod */
};

struct debug_file {
	enum debug_search searched;
	int fd;	  /* -1 if none was found */
	Elf *elf; /* NULL until it is needed */
	char *path;
	char *rejected_path;
};

struct object {
	char *name;
	struct stat status;
	Dwfl *session;
	Dwfl_Module *module;
	Elf *elf;
	GElf_Ehdr header;
	const uint8_t *image;
	size_t image_size;
	GElf_Phdr *segments; /* of every type; their contents lie within the image */
	size_t segment_count;
	struct build_id build_id;
	struct debug_file debug_file;
	struct source_index *source_index;
};

/* An error unless it is a program or a shared library. */
struct error *object_check_loadable(const struct object *object);

/* The first segment of that type, or NULL. */
const GElf_Phdr *object_segment(const struct object *object, uint32_t type);

/* Steps through the dynamic section; start with *position at 0. False at its end. */
bool object_next_dynamic(const struct object *object, size_t *position, GElf_Dyn *entry);
/* The value of the first dynamic entry with that tag, or 0. */
uint64_t object_dynamic_value(const struct object *object, int64_t tag);
bool object_has_soname(const struct object *object, const char *pattern);

/* The descriptor of the separate debug file, which the object keeps, or -1. */
int object_debug_file(struct object *object, enum debug_search search);

/* The debug file, if it is local or has been downloaded already; else NULL. */
Elf *object_debug_elf(struct object *object);

/* For a Dwfl whose module has its object as user data. */
const Dwfl_Callbacks *debug_file_callbacks(void);

void source_index_free(struct source_index *index);

/* NULL if `elf` is NULL or lacks that section. */
Elf_Data *elf_data_named(Elf *elf, const char *section_name, GElf_Shdr *header);

#endif
