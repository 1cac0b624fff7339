// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Registers in the frames of callers, and the arguments that they passed. A parameter that a
 * function no longer holds can often be worked out from the DWARF of the call; the return address
 * tells at run time which call that was.
 */
#include "lib/util/cleanup.h"
#include "translator/debuginfo/callers.h"
#include "translator/debuginfo/sources.h"
#include "translator/variables/location.h"

#define MOST_CALLS 64 /* that one value considers, over all levels */
#define DEEPEST_CALLER 3

/* The caller frees it. NULL if no unwind data covers the place. */
static Dwarf_Frame *unwind_row_at(const struct code_place *place)
{
	Dwfl_Module *module = object_module(debuginfo_object(place->info));
	Dwarf_Frame *row = NULL;
	Dwarf_Addr bias;
	Dwarf_CFI *table = dwfl_module_eh_cfi(module, &bias);

	if (table && !dwarf_cfi_addrframe(table, place->address, &row))
		return row;
	table = dwfl_module_dwarf_cfi(module, &bias);
	return table && !dwarf_cfi_addrframe(table, place->address, &row) ? row : NULL;
}

bool call_frame_at(const struct code_place *place, struct expression *expression)
{
	AUTO_FREE Dwarf_Frame *row = unwind_row_at(place);

	if (!row || dwarf_frame_cfa(row, &expression->operations, &expression->count) ||
	    !expression->count)
		return false;
	expression->attribute = NULL;
	expression->operations =
		arena_copy(expression->operations, expression->count * sizeof(Dwarf_Op));
	return true;
}

/* What the caller of `frame` had in a register; NO_DWARF_REGISTER gives the return address. */
static struct node *unwind_register(struct value *value, const struct frame *frame,
				    uint64_t dwarf_number)
{
	struct debuginfo *info = frame->place->info;
	const struct abi *abi = info->abi;
	int number = abi->dwarf_register(dwarf_number);
	AUTO_FREE Dwarf_Frame *row = unwind_row_at(frame->place);
	struct expression rule = { 0 };
	Dwarf_Op storage[3];
	struct piece piece;

	if (number == abi->stack_pointer)
		return call_frame_at(frame->place, &rule)
			       ? evaluate_in_frame(value, info, frame, rule).node
			       : NULL;
	if (!row || dwarf_frame_register(row,
					 dwarf_number == NO_DWARF_REGISTER
						 ? dwarf_frame_info(row, NULL, NULL, NULL)
						 : (int)dwarf_number,
					 storage, &rule.operations, &rule.count))
		return NULL;
	if (!rule.count)
		return abi_is_callee_saved(abi, number) ? frame_register(value, frame, dwarf_number)
							: NULL;
	piece = evaluate_in_frame(value, info, frame, rule);
	if (piece.kind != PIECE_MEMORY)
		return piece.node;
	return value_read(
		value_in_memory(*value, ctype_integer(abi->word_size, false), piece.node));
}

struct node *frame_register(struct value *value, const struct frame *frame, uint64_t dwarf_number)
{
	if (frame->callee)
		return unwind_register(value, frame->callee, dwarf_number);
	return tree_register(value->span, frame->place->info->abi->dwarf_register(dwarf_number));
}

bool has_typed_register(const Dwarf_Op *operation)
{
	return operation->atom == DW_OP_regval_type || operation->atom == DW_OP_GNU_regval_type;
}

uint64_t register_named_by(const Dwarf_Op *operation)
{
	if (operation->atom >= DW_OP_reg0 && operation->atom <= DW_OP_reg31)
		return operation->atom - DW_OP_reg0;
	return operation->atom == DW_OP_regx || has_typed_register(operation) ? operation->number
									      : NO_DWARF_REGISTER;
}

static bool is_argument_for(Dwarf_Die *argument, uint64_t dwarf_number, Dwarf_Die *parameter)
{
	Dwarf_Attribute storage;
	Dwarf_Op *location;
	Dwarf_Die named;
	size_t count;

	if (parameter)
		return (die_reference(argument, DW_AT_call_parameter, &named) ||
			die_reference(argument, DW_AT_abstract_origin, &named)) &&
		       named.addr == parameter->addr;
	return dwarf_number != NO_DWARF_REGISTER &&
	       dwarf_attr(argument, DW_AT_location, &storage) &&
	       !dwarf_getlocation(&storage, &location, &count) && count == 1 &&
	       register_named_by(location) == dwarf_number;
}

static struct node *argument_of(struct value *value, const struct frame *callee,
				struct caller caller, uint64_t dwarf_number, Dwarf_Die *parameter)
{
	struct frame frame = { caller.place, callee };
	Dwarf_Attribute attribute;
	struct expression expression = { .attribute = &attribute };

	die_each_child(argument, &caller.call_site)
		if (is_argument_for(argument, dwarf_number, parameter) &&
		    (dwarf_attr(argument, DW_AT_call_value, &attribute) ||
		     dwarf_attr(argument, DW_AT_GNU_call_site_value, &attribute)) &&
		    !dwarf_getlocation(&attribute, &expression.operations, &expression.count))
			return evaluate_in_frame(value, caller.place->info, &frame, expression)
				.node;
	return NULL;
}

static int depth_of(const struct frame *frame)
{
	return frame->callee ? 1 + depth_of(frame->callee) : 0;
}

struct node *passed_by_caller(struct value *value, const struct frame *frame, uint64_t dwarf_number,
			      Dwarf_Die *parameter)
{
	const struct callers *callers = callers_of(frame->place);
	struct node *return_address = NULL, *passed = NULL;
	struct guard guard = {
		.is_doubtful = callers->has_others,
		.complaint = "is optimised out here, and this caller does not record what it passed"
	};

	if (callers->described.count && depth_of(frame) < DEEPEST_CALLER)
		return_address = unwind_register(value, frame, NO_DWARF_REGISTER);
	if (!return_address)
		return NULL;
	vector_each(caller, &callers->described) {
		struct value inner = *value;
		struct node *argument = NULL, *is_this_call = NULL;

		inner.guard = (struct guard){ 0 };
		if (inner.calls_considered++ < MOST_CALLS)
			argument = argument_of(&inner, frame, *caller, dwarf_number, parameter);
		if (argument)
			is_this_call =
				program_address(&inner, frame->place->info, caller->return_address);
		value->calls_considered = inner.calls_considered;
		guard.is_doubtful |= !is_this_call || inner.guard.is_doubtful;
		if (!is_this_call)
			continue;
		is_this_call = node_binary(value->span, OP_EQUAL, node_clone(return_address),
					   is_this_call);
		passed =
			passed ? tree_choose(node_clone(is_this_call), argument, passed) : argument;
		if (inner.guard.condition)
			is_this_call = node_binary(value->span, OP_AND, is_this_call,
						   inner.guard.condition);
		guard.condition = guard.condition ? node_binary(value->span, OP_OR, guard.condition,
								is_this_call)
						  : is_this_call;
	}
	if (passed)
		value_add_guard(value, guard);
	return passed;
}
