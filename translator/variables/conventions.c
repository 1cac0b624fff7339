// SPDX-License-Identifier: GPL-2.0-or-later
/* Parameters and results by the calling convention, where DWARF gives them no location. */
#include "lib/util/name_table.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/variables/location.h"

#define GO_FLOAT_REGISTERS 15
#define DEEPEST_FIELD 32

const struct ctype *prototype_of(const struct code_place *function)
{
	return function->die ? ctype_from_die(function->info, function->die) : function->prototype;
}

static enum language language_of(const struct code_place *function)
{
	return function->die ? die_language(function->die) : LANGUAGE_C;
}

static struct value fail_as_unreadable(struct value value)
{
	return value_fail(value, "unsupported-type", "%s is passed in a way that cannot be read",
			  value.name);
}

static struct value locate_in_slot(struct value value, const struct abi *abi, struct abi_slot slot)
{
	const struct ctype *type = value.type;

	if (slot.kind == ABI_UNKNOWN)
		return fail_as_unreadable(value);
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

static bool is_scalar(const struct ctype *type)
{
	type = ctype_resolve(type);
	return !ctype_is_record(type) && type->kind != CTYPE_ARRAY && type->size <= 8;
}

/* The location of such a parameter reads a pointer from the frame. */
static bool is_passed_by_address(Dwarf_Die *parameter)
{
	Dwarf_Attribute storage;
	Dwarf_Op *operations;
	size_t count;

	return dwarf_attr(parameter, DW_AT_location, &storage) &&
	       !dwarf_getlocation(&storage, &operations, &count) && count == 2 &&
	       operations[1].atom == DW_OP_deref;
}

/* Fortran and Ada pass most parameters by address, though DWARF gives them their plain types. */
static const struct ctype *prototype_as_passed(const struct code_place *function)
{
	struct ctype passed = { CTYPE_FUNCTION, .target = prototype_of(function)->target };

	die_each_child(child, function->die) {
		struct ctype_member parameter = { .type = ctype_of_die(function->info, child) };

		if (dwarf_tag(child) != DW_TAG_formal_parameter)
			continue;
		if (is_passed_by_address(child))
			parameter.type = ctype_pointer_to(parameter.type, function->info);
		vector_push(&passed.members, parameter);
	}
	return arena_copy(&passed, sizeof(passed));
}

/* Rust's convention is unspecified, and agrees with C's only as long as there are only scalars. */
static bool follows_c_convention(const struct code_place *function, size_t position)
{
	const struct ctype *prototype = prototype_of(function);

	switch (language_of(function)) {
	case LANGUAGE_GO:
		return false;
	case LANGUAGE_ADA: /* An "out" parameter may take no register, and DWARF does not mark it.
			    */
		return !position;
	case LANGUAGE_RUST:
		for (size_t i = 0; i <= position; i++)
			if (!is_scalar(ctype_members(prototype)->items[i].type))
				return false;
		return is_scalar(prototype->target);
	default:
		return true;
	}
}

struct value locate_parameter(struct value value, const struct code_place *function,
			      size_t position)
{
	const struct ctype *declared = prototype_of(function), *passed = declared;
	const struct abi *abi = function->info->abi;
	enum language language = language_of(function);
	struct abi_slot slot;

	value.type = ctype_members(declared)->items[position].type;
	value.place = function;
	if (language == LANGUAGE_FORTRAN || language == LANGUAGE_ADA)
		passed = prototype_as_passed(function);
	if (!follows_c_convention(function, position) || position >= ctype_members(passed)->count)
		return fail_as_unreadable(value);
	slot = abi->argument(passed, position);
	slot.is_indirect |= ctype_members(passed)->items[position].type != value.type;
	return locate_in_slot(value, abi, slot);
}

/* Go's DWARF lists the results among the parameters, and may list one twice. */
static ctype_member_list go_results(const struct code_place *function)
{
	ctype_member_list results = { 0 };
	struct name_table seen = { 0 };

	die_each_child(child, function->die) {
		const char *name = dwarf_diename(child);

		if (dwarf_tag(child) != DW_TAG_formal_parameter ||
		    !die_flag(child, DW_AT_variable_parameter) || !name ||
		    name_table_get(&seen, name))
			continue;
		name_table_put(&seen, name, name);
		vector_push(&results,
			    (struct ctype_member){ .type = ctype_of_die(function->info, child) });
	}
	return results;
}

ctype_member_list results_of(const struct code_place *function)
{
	const struct ctype *prototype = prototype_of(function);
	ctype_member_list results = { 0 };

	if (language_of(function) == LANGUAGE_GO)
		return go_results(function);
	if (prototype && ctype_resolve(prototype->target)->kind != CTYPE_VOID)
		vector_push(&results, (struct ctype_member){ .type = prototype->target });
	return results;
}

struct go_assignment {
	const struct abi *abi;
	unsigned int integers, floats; /* the registers taken so far */
	piece_list pieces;
	uint64_t bits; /* that the pieces cover */
};

/* Each scalar field takes a register of its own. False if the value goes on the stack instead. */
static bool assign_go_registers(struct go_assignment *taken, const struct ctype *type,
				uint64_t bit_offset, int depth)
{
	struct piece piece = { PIECE_REGISTER, .bit_size = ctype_size(type) * 8 };

	type = ctype_resolve(type);
	if (depth > DEEPEST_FIELD)
		return false;
	if (type->kind == CTYPE_ARRAY)
		return !type->count ||
		       (type->count == 1 &&
			assign_go_registers(taken, type->target, bit_offset, depth + 1));
	if (ctype_is_record(type)) {
		vector_each(field, ctype_members(type))
			if (!assign_go_registers(taken, field->type, bit_offset + field->bit_offset,
						 depth + 1))
				return false;
		return true;
	}
	if (type->kind == CTYPE_OTHER) { /* a complex number */
		taken->floats += 2;
		return taken->floats <= GO_FLOAT_REGISTERS;
	}
	if (type->kind == CTYPE_FLOAT ? taken->floats >= GO_FLOAT_REGISTERS
				      : taken->integers >= taken->abi->go_register_count)
		return false;
	piece.register_number = type->kind == CTYPE_FLOAT
					? taken->abi->go_float_register + (int)taken->floats++
					: taken->abi->go_registers[taken->integers++];
	if (bit_offset > taken->bits)
		vector_push(&taken->pieces,
			    (struct piece){ PIECE_MISSING, .bit_size = bit_offset - taken->bits });
	vector_push(&taken->pieces, piece);
	taken->bits = bit_offset + piece.bit_size;
	return true;
}

static struct value locate_go_result(struct value value, const struct code_place *function,
				     size_t position)
{
	ctype_member_list results = go_results(function);
	struct go_assignment taken = { .abi = function->info->abi };

	if (go_convention_at(function->info, function->address) != GO_REGISTER_CONVENTION)
		return fail_as_unreadable(value);
	for (size_t i = 0; i <= position; i++) {
		struct go_assignment trial = { taken.abi, taken.integers, .floats = taken.floats };

		if (assign_go_registers(&trial, results.items[i].type, 0, 0))
			taken = trial;
		else if (i == position)
			return fail_as_unreadable(value);
	}
	value.pieces = taken.pieces;
	return value;
}

struct value locate_result(struct value value, const struct code_place *function, size_t position)
{
	const struct abi *abi = function->info->abi;
	enum language language = language_of(function);

	value.type = results_of(function).items[position].type;
	if (language == LANGUAGE_GO)
		return locate_go_result(value, function, position);
	if ((language == LANGUAGE_RUST || language == LANGUAGE_ADA) && !is_scalar(value.type))
		return fail_as_unreadable(value);
	if (!code_may_drop_result(function))
		return locate_in_slot(value, abi, abi->result(prototype_of(function)));
	value = value_fail(
		value, "optimised-out",
		"%s of %s is optimised out: no caller is seen to use it, so the compiler may have dropped it",
		value.name, function->symbol);
	diagnostic_hint(
		value.problem,
		"@defined($return) tests for it; returnval() reads the register regardless");
	return value;
}
