/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From names to DWARF entries. Making the index takes one walk over all of an object's DWARF, so a
 * large one is kept in the cache under the object's build ID.
 */
#ifndef SPILE_DEBUGINFO_DWARF_INDEX_H
#define SPILE_DEBUGINFO_DWARF_INDEX_H

#include "lib/util/buffer.h"
#include "translator/debuginfo/die.h"

enum index_kind {
	INDEX_FUNCTION = 0x1,
	INDEX_INLINED = 0x2,
	INDEX_VARIABLE = 0x4,
	/* Of these only the first definition of each name is listed. */
	INDEX_STRUCT = 0x8, /* or a class */
	INDEX_UNION = 0x10,
	INDEX_ENUM = 0x20,
	INDEX_TYPEDEF = 0x40, /* or a base type */
	INDEX_ENUMERATOR = 0x80,
	INDEX_TYPES = INDEX_STRUCT | INDEX_UNION | INDEX_ENUM | INDEX_TYPEDEF,
};

struct index_match {
	const char *name, *qualified_name;
	enum index_kind kind;
	Dwarf_Die die;
};

typedef VECTOR(struct index_match) match_list;

/* The entries of `kinds` whose name, with all, some or none of its C++ scope, matches the glob. */
match_list index_search(struct debuginfo *info, const char *pattern, unsigned int kinds);
string_list index_names(struct debuginfo *info, unsigned int kinds);

/* Whether `pattern` matches `qualified_name` or what follows any "::" in it. */
bool qualified_name_matches(const char *pattern, const char *qualified_name);
/* What follows the last "::" that is outside template arguments. */
const char *unqualified_name(const char *name);

/* The stored form: a header, the entries in order of name, then the texts that they refer to. */
struct index_header {
	uint64_t entry_count;
};

enum index_file {
	INDEX_IN_MAIN_FILE,
	INDEX_IN_SHARED_FILE,
	INDEX_IN_MEMORY
};

struct index_entry {
	uint64_t die; /* an offset into .debug_info or, for INDEX_IN_MEMORY, an address */
	uint32_t name, qualified_name;
	uint32_t kind;
	uint16_t file, is_rust;
};

/* Walks the DWARF. False if the index holds addresses, and so is of no use to another process. */
bool index_build(Dwarf *dwarf, struct buffer *index);

#endif
