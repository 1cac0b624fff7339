// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/debuginfo/gfortran.h"

#include <dwarf.h>

#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/die.h"
#include "translator/debuginfo/instructions.h"

bool gfortran_stride_field(Dwarf_Die *dimension, uint64_t *field)
{
	/* The stride times the span, which is the distance between elements in bytes. */
	static const uint8_t product[] = {
		DW_OP_push_object_address,
		DW_OP_plus_uconst,
		DW_OP_deref,
		DW_OP_push_object_address,
		DW_OP_plus_uconst,
		DW_OP_deref,
		DW_OP_mul,
	};
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;

	if (die_is_from_llvm(dimension) || !dwarf_attr(dimension, DW_AT_byte_stride, &attribute) ||
	    dwarf_getlocation(&attribute, &operations, &count) || count != sizeof(product))
		return false;
	for (size_t i = 0; i < count; i++)
		if (operations[i].atom != product[i])
			return false;
	*field = operations[1].number;
	return true;
}

/* Only a caller that is compiled together with the function knows which fields it reads. */
static bool is_compiled_with_a_caller(const struct code_place *function)
{
	instruction_list calls = branches_to(function->info, function->address);
	const bool is_lto = die_source_unit(function->die).cu != function->die->cu;
	Dwarf_Die caller;

	vector_each(call, &calls)
		if (is_lto || (die_function_at(function->info, call->address, &caller) &&
			       caller.cu == function->die->cu))
			return true;
	return false;
}

static bool reads_at_offset(const cs_insn *instruction, uint64_t offset)
{
	const cs_x86 *x86 = &instruction->detail->x86;

	for (const cs_x86_op *each = x86->operands; each < x86->operands + x86->op_count; each++)
		if (each->type == X86_OP_MEM && (each->access & CS_AC_READ) &&
		    instruction->id != X86_INS_LEA && each->mem.base != X86_REG_RSP &&
		    each->mem.base != X86_REG_ESP && (uint64_t)each->mem.disp == offset)
			return true;
	return false;
}

static bool reads_field(const struct code_place *function, uint64_t field)
{
	struct instruction instruction;
	struct address_range range;

	if (!function_range_at(function->info, function->address, &range))
		return false;
	for (uint64_t at = range.start;
	     at < range.end && instruction_at(function->info, at, &instruction);
	     at += instruction.length)
		if (instruction.detail && reads_at_offset(instruction.detail, field))
			return true;
	return false;
}

bool gfortran_may_omit_field(const struct code_place *place, uint64_t field)
{
	struct code_place *function = NULL;
	Dwarf_Die die;

	if (!place->is_inlined && die_function_at(place->info, place->address, &die))
		function = place_of_die(place->info, &die);
	if (!function)
		return true;
	/* Only unoptimised code has a prologue to skip. */
	return code_after_prologue(function)->address == function->address &&
	       !reads_field(function, field) && is_compiled_with_a_caller(function);
}
