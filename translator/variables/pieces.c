// SPDX-License-Identifier: GPL-2.0-or-later
/* Splits a DWARF location into its pieces, and evaluates each. */
#include "translator/variables/machine.h"

#define DEEPEST_POINTER 8

static struct piece implicit_pointer(struct machine *machine, Dwarf_Op *operation)
{
	struct evaluation *evaluation = machine->evaluation;
	struct value pointee = *evaluation->value;
	Dwarf_Die variable;

	if (++pointee.pointer_depth > DEEPEST_POINTER ||
	    dwarf_getlocation_die(machine->expression.attribute, operation, &variable))
		return (struct piece){ .kind = PIECE_MISSING };
	pointee = locate_by_dwarf(pointee, evaluation->info,
				  evaluation->frame ? evaluation->frame->place : NULL, &variable);
	pointee.bit_offset = operation->number2 * 8;
	return (struct piece){ PIECE_POINTER, .pointee = arena_copy(&pointee, sizeof(pointee)) };
}

/*
 * Appends the piece that operations `from` up to `end` describe; the one at `end` gives its size.
 */
static void add_piece(struct machine machine, size_t from, size_t end, piece_list *pieces)
{
	Dwarf_Op *first = &machine.expression.operations[from];
	const Dwarf_Op *size = first + (end - from);
	bool is_whole = end >= machine.expression.count;
	uint64_t bit_size =
		is_whole ? PIECE_WHOLE : size->number * (size->atom == DW_OP_piece ? 8 : 1);
	struct piece piece;
	Dwarf_Block bytes;

	if (first->atom == DW_OP_implicit_value &&
	    !dwarf_getlocation_implicit_value(machine.expression.attribute, first, &bytes) &&
	    (is_whole || bit_size == bytes.length * 8)) {
		append_constant_pieces(pieces, span_of(&machine), &bytes);
		return;
	}
	if (first->atom == DW_OP_implicit_pointer || first->atom == DW_OP_GNU_implicit_pointer)
		piece = implicit_pointer(&machine, first);
	else
		piece = machine_run(&machine, from, end);
	piece.bit_size = bit_size;
	piece.failure = machine.evaluation->failure;
	if (!is_whole && size->atom == DW_OP_bit_piece && size->number2) {
		piece.shift = (unsigned int)size->number2;
		if (piece.kind == PIECE_MEMORY || size->number2 >= 64)
			piece = (struct piece){ PIECE_MISSING, bit_size,
						.failure = "a piece at a bit offset" };
	}
	vector_push(pieces, piece);
}

struct value evaluate_location(struct value value, struct debuginfo *info,
			       const struct code_place *place, struct expression expression)
{
	struct frame frame = { place, NULL };
	piece_list pieces = { 0 };

	for (size_t from = 0, end; from < expression.count; from = end + 1) {
		struct evaluation evaluation = { &value, info, place ? &frame : NULL, .steps = 0 };

		for (end = from; end < expression.count; end++)
			if (expression.operations[end].atom == DW_OP_piece ||
			    expression.operations[end].atom == DW_OP_bit_piece)
				break;
		/* One piece that depends on the caller would make the whole value depend on it. */
		evaluation.may_ask_caller = !from && end + 1 >= expression.count;
		add_piece((struct machine){ &evaluation, expression, .depth = 0 }, from, end,
			  &pieces);
	}
	value.pieces = pieces;
	return value;
}

struct piece evaluate_in_frame(struct value *value, struct debuginfo *info,
			       const struct frame *frame, struct expression expression)
{
	struct evaluation evaluation = { value, info, frame, .may_ask_caller = true };
	struct machine machine = { &evaluation, expression, .depth = 0 };
	struct piece piece = machine_run(&machine, 0, expression.count);

	if (piece.kind == PIECE_REGISTER)
		return (struct piece){ PIECE_COMPUTED,
				       .node = tree_register(value->span, piece.register_number) };
	return piece;
}
