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

/* conventions.c: by the calling convention, at a function's first instruction or its return. */
const struct ctype *prototype_of(const struct code_place *function); /* or NULL */
struct value locate_parameter(struct value value, const struct code_place *function,
			      size_t position);
/* Their types; only Go has more than one. */
ctype_member_list results_of(const struct code_place *function);
struct value locate_result(struct value value, const struct code_place *function, size_t position);

/* By an SDT operand of the scope's marker, which gives its type as well. */
struct value locate_operand(struct value value, const struct scope *marker, const char *operand);

/*
 * Where a link-time address, or an offset into the object's thread-local block, is at run time.
 * They give NULL after leaving a problem in `value`.
 */
struct node *relocated_address(struct value *value, struct debuginfo *info, uint64_t address);
struct node *thread_local_address(struct value *value, struct debuginfo *info, uint64_t offset);
struct node *split_thread_local_address(struct value *value, struct debuginfo *info,
					uint64_t number);
/* The same in the object itself, whatever the dynamic linker has bound the symbol there to. */
struct node *program_address(struct value *value, struct debuginfo *info, uint64_t address);
/* NULL with no problem if the object does not import a variable of that name through its GOT. */
struct node *imported_address(struct value *value, struct debuginfo *info, const char *name);
struct node *thread_pointer(struct span span, const struct abi *abi);

/* One DWARF expression, and the attribute that it is from. */
struct expression {
	Dwarf_Attribute *attribute;
	Dwarf_Op *operations;
	size_t count;
};

/* The activation of a function that registers are read in: the probed one, or one of its callers.
 */
struct frame {
	const struct code_place *place;
	const struct frame *callee; /* NULL for the probed one */
};

#define NO_DWARF_REGISTER UINT64_MAX

/* frames.c. These give NULL for what cannot be known. */
struct node *frame_register(struct value *value, const struct frame *frame, uint64_t dwarf_number);
/* What the caller passed in a register, or else for a parameter. It adds a guard to `value`. */
struct node *passed_by_caller(struct value *value, const struct frame *frame, uint64_t dwarf_number,
			      Dwarf_Die *parameter);
uint64_t register_named_by(const Dwarf_Op *operation); /* or NO_DWARF_REGISTER */
bool has_typed_register(const Dwarf_Op *operation);
bool call_frame_at(const struct code_place *place, struct expression *expression);

/* For an expression without pieces. The result has a node, unless it is missing. */
struct piece evaluate_in_frame(struct value *value, struct debuginfo *info,
			       const struct frame *frame, struct expression expression);

/* These are for the evaluator and the lookup to call each other by. */
struct value evaluate_location(struct value value, struct debuginfo *info,
			       const struct code_place *place, struct expression expression);
bool frame_base_at(const struct code_place *place, Dwarf_Attribute *storage,
		   struct expression *expression);
void append_constant_pieces(piece_list *pieces, struct span span, const Dwarf_Block *bytes);

#endif
