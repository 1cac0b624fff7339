// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the description of a variable that holds at a place. */
#include "translator/variables/location.h"

#include <stdlib.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "translator/debuginfo/sources.h"

/*
 * An empty range holds between two statements that share an address. At the start of a function the
 * first of those is the state on entry; elsewhere the one that lasts is better.
 */
static bool expression_at(const struct code_place *place, Dwarf_Attribute *attribute,
			  struct expression *expression)
{
	uint64_t address = place ? place->address : 0, entry;
	bool at_start =
		place && place->die && die_entry_address(place->die, &entry) && entry == address;
	struct expression candidate = { .attribute = attribute };
	Dwarf_Addr base, start, end;
	bool found = false;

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

static bool call_frame_in(Dwarf_CFI *table, uint64_t address, struct expression *expression)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;

	if (!table || dwarf_cfi_addrframe(table, address, &frame) ||
	    dwarf_frame_cfa(frame, &expression->operations, &expression->count) ||
	    !expression->count)
		return false;
	expression->attribute = NULL;
	expression->operations =
		arena_copy(expression->operations, expression->count * sizeof(Dwarf_Op));
	return true;
}

bool call_frame_at(const struct code_place *place, struct expression *expression)
{
	Dwfl_Module *module = object_module(debuginfo_object(place->info));
	Dwarf_Addr bias;

	return call_frame_in(dwfl_module_eh_cfi(module, &bias), place->address, expression) ||
	       call_frame_in(dwfl_module_dwarf_cfi(module, &bias), place->address, expression);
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
		return expression.operations[expression.count - 1].atom != DW_OP_stack_value;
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
	if (expression_at(place, dwarf_attr_integrate(variable, DW_AT_location, &storage),
			  &expression))
		return evaluate_location(value, info, place, expression);
	if (dwarf_attr_integrate(variable, DW_AT_const_value, &storage))
		return locate_constant(value, &storage);
	return value;
}

struct value locate_by_convention(struct value value, const struct abi *abi, struct abi_slot slot)
{
	const struct ctype *type = value.type;

	if (slot.kind == ABI_UNKNOWN)
		return value_fail(value, "unsupported-type",
				  "%s is passed in a way that cannot be read", value.name);
	if (slot.is_indirect)
		value.type = ctype_pointer_to(type, type->info);
	if (slot.kind == ABI_STACK)
		value = value_in_memory(
			value, value.type,
			tree_offset(tree_register(value.span, abi->stack_pointer), slot.offset));
	for (unsigned int i = 0; slot.kind == ABI_REGISTERS && i < slot.register_count; i++)
		vector_push(&value.pieces,
			    (struct piece){ PIECE_REGISTER, (uint64_t)abi->word_size * 8,
					    .register_number = slot.registers[i] });
	return slot.is_indirect ? value_pointee(value) : value;
}
