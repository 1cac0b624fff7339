/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sources behind a struct debuginfo. Only this folder looks at them. */
#ifndef SPILE_DEBUGINFO_SOURCES_H
#define SPILE_DEBUGINFO_SOURCES_H

#include "lib/object/object.h"
#include "lib/util/name_table.h"
#include "lib/util/wildcard.h"
#include "translator/debuginfo/debuginfo.h"
#include "translator/debuginfo/kallsyms.h"

/* What has been opened or read for one target kernel, which owns it. */
struct target_debuginfo {
	struct debuginfo *kernel;
	struct name_table programs, modules; /* to a struct debuginfo */
	struct name_table compiled_headers;  /* see headers.c */
	unsigned int compilations;
	struct name_table variable_types, trace_systems; /* see declarations.c */
	struct name_table event_sources;		 /* see trace_systems.c */
	bool has_trace_systems, has_kallsyms;
	kallsym_list kallsyms;
};

struct target_debuginfo *target_debuginfo(struct kernel *kernel);

struct debuginfo_sources {
	struct object *object; /* NULL for a kernel without DWARF */
	bool sought_dwarf;
	bool is_kernel_header; /* types that it only declares are the kernel's */
	Dwarf *dwarf;
	const char *remedy;
	bool has_unreadable_dwarf; /* `remedy` then says why */
	struct dwarf_index *index;
	struct symbol_table *symbols;
	struct btf_source *btf;
	struct machine_code *machine_code;
	struct splay_tree_s *dwarf_types; /* by DIE */
	struct name_table callers;	  /* by the address of the function */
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

/* Warns if the object has DWARF that libdw cannot read, or of which a part is missing. */
void check_dwarf_is_readable(struct debuginfo *info);

bool kernel_dwarf_is_ignored(void);

bool glob_matches(const char *pattern, const char *name);

#endif
