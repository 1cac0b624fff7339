/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sources behind a struct debuginfo. Only this folder looks at them. */
#ifndef SPILE_DEBUGINFO_SOURCES_H
#define SPILE_DEBUGINFO_SOURCES_H

#include "lib/object/object.h"
#include "lib/util/name_table.h"
#include "lib/util/wildcard.h"
#include "translator/debuginfo/debuginfo.h"

struct debuginfo_sources {
	struct object *object; /* NULL for a kernel without DWARF */
	bool sought_dwarf;
	Dwarf *dwarf;
	const char *remedy;
	struct dwarf_index *index;
	struct symbol_table *symbols;
	struct btf_source *btf;
	struct splay_tree_s *dwarf_types; /* by DIE */
	struct name_table types_by_text;  /* what ctype_find() has answered */
};

/* These give NULL if the object lacks that source. */
struct object *debuginfo_object(struct debuginfo *info);
Dwarf *debuginfo_dwarf(struct debuginfo *info);

/* Wraps an object that is open already. */
struct debuginfo *debuginfo_new(struct session *session, enum debuginfo_kind kind, const char *name,
				struct object *object);

/* NULL if there is DWARF; else an error that says that `what` needs it, and how to get it. */
struct error *debuginfo_require_dwarf(struct debuginfo *info, const char *what);

bool kernel_dwarf_is_ignored(void);

bool glob_matches(const char *pattern, const char *name);

#endif
