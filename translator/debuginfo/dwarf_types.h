/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Types from DWARF. */
#ifndef SPILE_DEBUGINFO_DWARF_TYPES_H
#define SPILE_DEBUGINFO_DWARF_TYPES_H

#include "translator/debuginfo/ctype.h"
#include "translator/debuginfo/die.h"

struct array_shape {
	VECTOR(Dwarf_Die) dimensions; /* their subranges, in the order of the source */
	int64_t default_lower_bound;
	bool is_column_major;
};

/* The type that `die` describes. For a function's entry, that is its prototype. */
const struct ctype *ctype_from_die(struct debuginfo *info, Dwarf_Die *die);

/* The type of the variable, member or parameter that `die` describes. */
const struct ctype *ctype_of_die(struct debuginfo *info, Dwarf_Die *die);

/* The definition that `name` has in the unit of `die`, where C lets it differ from others. */
const struct ctype *ctype_find_in_unit(struct debuginfo *info, Dwarf_Die *die, const char *text);

#endif
