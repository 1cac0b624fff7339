/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for DIEs. Attribute lookups follow DW_AT_abstract_origin and DW_AT_specification. */
#ifndef SPILE_DEBUGINFO_DIE_H
#define SPILE_DEBUGINFO_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "translator/debuginfo/debuginfo.h"

/* How deep entries may nest or refer to each other. Only a corrupt file goes further. */
#define DIE_DEPTH_LIMIT 200

/* Declares `child` as a pointer to each child of `parent`. */
#define die_each_child(child, parent)                                                              \
	for (Dwarf_Die child##_storage, *child = die_first_child(parent, &child##_storage); child; \
	     child = dwarf_siblingof(child, child) ? NULL : child)

Dwarf_Die *die_first_child(Dwarf_Die *parent, Dwarf_Die *child); /* NULL if it has none */
Dwarf_Die *die_keep(const Dwarf_Die *die);			 /* a copy in the arena */

bool die_flag(Dwarf_Die *die, unsigned int attribute);
uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise);
Dwarf_Die *die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);
const char *die_string(Dwarf_Die *die, unsigned int attribute); /* or NULL */

/* The unit of the DIE's source file. After LTO, the DIE itself lies in another unit. */
Dwarf_Die die_source_unit(Dwarf_Die *die);

enum language {
	LANGUAGE_C,
	LANGUAGE_CXX, /* and whatever is none of the others */
	LANGUAGE_RUST,
	LANGUAGE_GO,
	LANGUAGE_FORTRAN,
	LANGUAGE_ADA,
};

enum language die_language(Dwarf_Die *die);
bool die_is_from_gcc(Dwarf_Die *die);
bool die_is_from_llvm(Dwarf_Die *die);

/* The value of a constant attribute, which is extended by its form and not by its type. */
bool attribute_constant(Dwarf_Attribute *attribute, int64_t *value);

/* The entry that an instance was made from, or `die` itself. */
Dwarf_Die die_origin(Dwarf_Die *die);

/* The entry of a function or an inlined instance, or else its first range. False without code. */
bool die_entry_address(Dwarf_Die *die, uint64_t *address);

/* `file` with the folder that the unit of `die` was compiled in. NULL gives NULL. */
const char *die_source_path(Dwarf_Die *die, const char *file);
const char *die_declared_file(Dwarf_Die *die); /* or NULL */
int die_declared_line(Dwarf_Die *die);	       /* or 0 */

/* The out-of-line function in `unit` that holds `address`. */
bool die_function_in_unit(Dwarf_Die *unit, uint64_t address, Dwarf_Die *function);
bool die_function_at(struct debuginfo *info, uint64_t address, Dwarf_Die *function);

bool die_is_block_at(Dwarf_Die *die, uint64_t address); /* a lexical block that holds it */

/* Whether the location attribute of `die` is a list, which only optimised code has. */
bool die_has_location_list(Dwarf_Die *die);

#endif
