/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where variables are. Each function completes `value`, which has a name, a span and a type. */
#ifndef SPILE_VARIABLES_LOCATION_H
#define SPILE_VARIABLES_LOCATION_H

#include "translator/abi.h"
#include "translator/debuginfo/die.h"
#include "translator/variables/value.h"

/* By the location or the constant that DWARF gives. `place` is NULL for a global. */
struct value locate_by_dwarf(struct value value, struct debuginfo *info,
			     const struct code_place *place, Dwarf_Die *variable);

/* Whether DWARF puts it in a frame that the function has not built yet at `place`. */
bool frame_is_unbuilt_for(const struct code_place *place, Dwarf_Die *variable);

struct value locate_by_convention(struct value value, const struct abi *abi, struct abi_slot slot);

/* By an SDT operand, which gives its type as well. */
struct value locate_operand(struct value value, struct debuginfo *info, const char *operand);

/*
 * Where a link-time address, or an offset into the object's thread-local block, is at run time.
 * They give NULL after leaving a problem in `value`.
 */
struct node *relocated_address(struct value *value, struct debuginfo *info, uint64_t address);
struct node *thread_local_address(struct value *value, struct debuginfo *info, uint64_t offset);

/* One DWARF expression, and the attribute that it is from. */
struct expression {
	Dwarf_Attribute *attribute;
	Dwarf_Op *operations;
	size_t count;
};

/* These are for the evaluator and the lookup to call each other by. */
struct value evaluate_location(struct value value, struct debuginfo *info,
			       const struct code_place *place, struct expression expression);
bool frame_base_at(const struct code_place *place, Dwarf_Attribute *storage,
		   struct expression *expression);
bool call_frame_at(const struct code_place *place, struct expression *expression);
void append_constant_pieces(piece_list *pieces, struct span span, const Dwarf_Block *bytes);

#endif
