// SPDX-License-Identifier: GPL-2.0-or-later
/* Selects the entry of a variable's location list that applies at an address. */
#include "translator/variables/location.h"

#include <string.h>

#include "translator/debuginfo/sources.h"

/*
 * An empty range describes the moment between two statements that share an address. At a function's
 * entry the first matching range is taken, as it is the state on entry. Elsewhere a range that is
 * not empty is preferred.
 */
static bool expression_at(const struct code_place *place, Dwarf_Attribute *attribute,
			  struct expression *expression)
{
	uint64_t address = place ? place->address : 0, entry;
	bool at_start =
		place && place->die &&
		(place->is_entry || (die_entry_address(place->die, &entry) && entry == address));
	struct expression candidate = { .attribute = attribute };
	Dwarf_Addr base, start, end;
	bool found = false;

	/* Go writes locations as blocks, which some versions of libdw refuse. These are the same
	 * bytes. */
	if (attribute && attribute->form == DW_FORM_block1 && *attribute->valp < 0x80)
		attribute->form = DW_FORM_exprloc;
	for (ptrdiff_t next = 0;
	     attribute &&
	     (next = dwarf_getlocations(attribute, next, &base, &start, &end, &candidate.operations,
					&candidate.count)) > 0;) {
		if (address < start || (address >= end && address != start))
			continue;
		*expression = candidate;
		found = true;
		if (at_start || start != end)
			break;
	}
	return found && expression->count;
}

bool frame_base_at(const struct code_place *place, Dwarf_Attribute *storage,
		   struct expression *expression)
{
	Dwarf_Die function = *place->die, unit;

	if (place->is_inlined && (!dwarf_diecu(place->die, &unit, NULL, NULL) ||
				  !die_function_in_unit(&unit, place->address, &function)))
		return false;
	return expression_at(place, dwarf_attr(&function, DW_AT_frame_base, storage), expression);
}

/* Any other register holds an argument, such as the address of one that is passed by reference. */
static bool may_address_frame(const struct abi *abi, uint64_t dwarf_number)
{
	int number = abi->dwarf_register(dwarf_number);

	return number == abi->stack_pointer || abi_is_callee_saved(abi, number);
}

bool frame_is_unbuilt_for(const struct code_place *place, Dwarf_Die *variable)
{
	Dwarf_Attribute location, storage;
	struct expression expression, base;
	uint8_t first;

	if (!place->is_entry || die_has_location_list(variable) ||
	    !expression_at(place, dwarf_attr(variable, DW_AT_location, &location), &expression))
		return false;
	first = expression.operations[0].atom;
	if (first >= DW_OP_breg0 && first <= DW_OP_breg31)
		return expression.operations[expression.count - 1].atom != DW_OP_stack_value &&
		       may_address_frame(place->info->abi, first - DW_OP_breg0);
	if (first != DW_OP_fbreg)
		return false;
	if (!frame_base_at(place, &storage, &base) ||
	    base.operations[0].atom != DW_OP_call_frame_cfa)
		return true;
	/* The caller has filled what lies above the frame, and locals need no filling. */
	return dwarf_tag(variable) == DW_TAG_formal_parameter &&
	       (int64_t)expression.operations[0].number < 0;
}

void append_constant_pieces(piece_list *pieces, struct span span, const Dwarf_Block *bytes)
{
	for (size_t at = 0; at < bytes->length; at += 8) {
		size_t size = bytes->length - at < 8 ? bytes->length - at : 8;
		int64_t word = 0;

		memcpy(&word, bytes->data + at, size);
		vector_push(pieces, (struct piece){ PIECE_COMPUTED, size * 8,
						    .node = node_number(span, word) });
	}
}

static struct value locate_constant(struct value value, Dwarf_Attribute *attribute)
{
	const char *text = dwarf_formstring(attribute);
	Dwarf_Block bytes;
	int64_t number;

	if (text)
		append_constant_pieces(&value.pieces, value.span,
				       &(Dwarf_Block){ strlen(text) + 1, (unsigned char *)text });
	else if (!dwarf_formblock(attribute, &bytes))
		append_constant_pieces(&value.pieces, value.span, &bytes);
	else if (attribute_constant(attribute, &number))
		return value_computed(value, value.type, node_number(value.span, number));
	return value;
}

struct value locate_by_dwarf(struct value value, struct debuginfo *info,
			     const struct code_place *place, Dwarf_Die *variable)
{
	Dwarf_Attribute storage;
	struct expression expression;

	value.pieces = (piece_list){ 0 };
	value.place = place;
	if (expression_at(place, dwarf_attr_integrate(variable, DW_AT_location, &storage),
			  &expression))
		return evaluate_location(value, info, place, expression);
	if (dwarf_attr_integrate(variable, DW_AT_const_value, &storage))
		return locate_constant(value, &storage);
	return value;
}
