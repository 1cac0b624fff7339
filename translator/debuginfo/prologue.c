// SPDX-License-Identifier: GPL-2.0-or-later
/* Where a function's prologue ends, and what is left of its arguments at a probe site. */
#include <spile/argument_layout.h>

#include "translator/abi.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/instructions.h"
#include "translator/debuginfo/sources.h"

#define LONGEST_LANDING 12 /* bytes of ENDBR or BTI, and of ftrace's patch site */

bool keeps_variables_in_frame(Dwarf_Die *function)
{
	bool has_variables = false;

	die_each_child(child, function) {
		if (die_has_location_list(child))
			return false;
		has_variables |= dwarf_hasattr(child, DW_AT_location);
	}
	return has_variables;
}

/* Whether some parameter has a location, but gets there only in the prologue. */
static bool lacks_parameter_at_entry(const struct code_place *function)
{
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	size_t count;

	die_each_child(child, function->die) {
		if (dwarf_tag(child) != DW_TAG_formal_parameter ||
		    !dwarf_attr(child, DW_AT_location, &location))
			continue;
		if (dwarf_getlocation_addr(&location, function->address, &operations, &count, 1) <=
			    0 ||
		    (!die_has_location_list(child) && count && operations->atom == DW_OP_fbreg))
			return true;
	}
	return false;
}

/* Whether every path from `start` passes `end`. */
static bool always_reaches(struct debuginfo *info, uint64_t start, uint64_t end)
{
	struct instruction instruction;
	uint64_t at = start;

	for (; at < end && instruction_at(info, at, &instruction); at += instruction.length) {
		bool stays = instruction.flow == FLOW_JUMP && !instruction.is_indirect &&
			     instruction.target > start && instruction.target <= end;

		if (!stays && instruction.flow != FLOW_NEXT && instruction.flow != FLOW_CALL)
			return false;
	}
	return at == end;
}

struct code_place *code_after_prologue(struct code_place *function)
{
	const struct abi *abi = function->info->abi;
	struct code_place *place;
	const uint8_t *code;
	bool has_frame, is_rust;
	Dwarf_Addr end;
	uint64_t body;
	size_t size;

	if (!function->die || !function->is_entry || function->info->kind != DEBUGINFO_PROGRAM ||
	    dwarf_highpc(function->die, &end))
		return function;
	/*
	 * Rust's convention does not tell where parameters are at the entry, and even unoptimised
	 * code has location lists for those that are passed by address.
	 */
	is_rust = die_language(function->die) == LANGUAGE_RUST;
	if (!keeps_variables_in_frame(function->die) &&
	    !(is_rust && lacks_parameter_at_entry(function)))
		return function;
	code = object_bytes_at(function->info->sources->object, function->address, &size);
	if (!code || end - function->address > size)
		return function;
	has_frame = abi->builds_frame(code, size);
	if (!has_frame && !is_rust)
		return function;
	body = prologue_end(function);
	/* The probe must fire exactly once a call, so not after a branch or at the head of a loop.
	 */
	if (body >= end || body == function->address ||
	    !always_reaches(function->info, function->address, body) ||
	    abi->may_jump_to(code, end - function->address, body - function->address))
		return function;
	place = place_within(function, body);
	place->has_frame = has_frame;
	return place;
}

/* Unoptimised code moves narrow arguments through other argument registers, and may call. */
static unsigned int lost_in_prologue(struct debuginfo *info, uint64_t start, uint64_t end)
{
	const struct abi *abi = info->abi;
	struct instruction instruction;
	struct register_use use;
	unsigned int lost = 0;

	for (; start < end; start += instruction.length) {
		if (!instruction_at(info, start, &instruction) || instruction.flow == FLOW_CALL)
			return SP_LOST_REGISTERS;
		if (!registers_used(info, &instruction, &use))
			continue;
		for (unsigned int i = 0; i < abi->argument_register_count; i++)
			if (use.written >> abi->argument_registers[i] & 1)
				lost |= SP_LOST_REGISTER(i);
	}
	return lost;
}

static int register_at(const struct code_place *function, Dwarf_Die *parameter, uint64_t address)
{
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	size_t count;

	if (!dwarf_attr(parameter, DW_AT_location, &location) ||
	    dwarf_getlocation_addr(&location, address, &operations, &count, 1) <= 0 || count != 1 ||
	    operations->atom < DW_OP_reg0 || operations->atom > DW_OP_reg31)
		return ABI_NO_REGISTER;
	return function->info->abi->dwarf_register(operations->atom - DW_OP_reg0);
}

static uint64_t parameter_start(const struct code_place *function, Dwarf_Die *parameter)
{
	const struct abi *abi = function->info->abi;
	Dwarf_Addr base, start, end;
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	size_t count;

	if (!function->is_entry || !die_is_from_llvm(function->die) ||
	    !dwarf_attr(parameter, DW_AT_location, &location) ||
	    dwarf_getlocations(&location, 0, &base, &start, &end, &operations, &count) <= 0 ||
	    start - function->address > LONGEST_LANDING)
		return function->address;
	for (unsigned int i = 0; i < abi->argument_register_count; i++)
		if (register_at(function, parameter, start) == abi->argument_registers[i])
			return start;
	return function->address;
}

const struct code_place *code_describing(const struct code_place *place, Dwarf_Die *parameter)
{
	const uint64_t start = parameter_start(place, parameter);

	return start == place->address ? place : place_within(place, start);
}

static bool takes_one_word(const struct code_place *function, Dwarf_Die *die)
{
	const struct ctype *type = ctype_resolve(ctype_of_die(function->info, die));

	return type->kind != CTYPE_FLOAT && !ctype_is_record(type) &&
	       ctype_size(type) <= function->info->abi->word_size;
}

/*
 * A compiler that sees every call of a function may change its convention and keep its name. gcc
 * passes i386 arguments in registers, and LLVM leaves out those that are not used.
 */
static unsigned int lost_to_optimiser(const struct code_place *function)
{
	const struct abi *abi = function->info->abi;
	unsigned int lost = 0, index = 0;

	if (!function->die || function->is_exported || !takes_one_word(function, function->die))
		return 0;
	die_each_child(child, function->die) {
		if (dwarf_tag(child) != DW_TAG_formal_parameter)
			continue;

		const int actual = register_at(function, child, parameter_start(function, child));

		if (abi->word_size == 4 && actual != ABI_NO_REGISTER)
			return SP_LOST_STACK;
		if (index == abi->argument_register_count || !takes_one_word(function, child))
			break;
		if (die_is_from_llvm(function->die) && !dwarf_hasattr(child, DW_AT_location))
			lost |= SP_LOST_REGISTER(index);
		for (unsigned int other = 0; other < abi->argument_register_count; other++)
			if (other != index && actual == abi->argument_registers[other])
				return SP_LOST_ARGUMENTS;
		index++;
	}
	return lost;
}

unsigned int code_argument_layout(const struct code_place *place)
{
	struct code_place *function = place->die ? place_of_die(place->info, place->die) : NULL;
	enum go_convention go = go_convention_at(place->info, place->address);
	const struct code_place *body;

	if (place->is_inlined || place->is_clone || go == GO_STACK_CONVENTION)
		return SP_LOST_ARGUMENTS;
	if (go == GO_REGISTER_CONVENTION)
		return place->is_entry ? SP_GO_REGISTERS : SP_LOST_ARGUMENTS;
	if (place->is_entry)
		return lost_to_optimiser(place);
	/* Whoever gives a bare address has chosen the instruction for its registers. */
	if (!function)
		return 0;
	body = code_after_prologue(function);
	if (body->address != place->address)
		return SP_LOST_ARGUMENTS;
	return lost_in_prologue(place->info, function->address, body->address) |
	       (body->has_frame ? 0 : SP_LOST_STACK);
}
