// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A compiler that sees every call of a function may drop a result that no caller uses, and DWARF
 * still gives the function its type. So the result of such a function counts only if the code of a
 * caller reads it.
 */
#include "translator/abi.h"
#include "translator/debuginfo/code_search.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/instructions.h"

#define MOST_INSTRUCTIONS 400 /* that are followed for one call */
#define DEEPEST_CALLER 4

static bool may_be_dropped(const struct code_place *function, int depth);

/* Whether the function that holds `address` returns what is in the result registers. */
static bool passes_result_on(struct debuginfo *info, uint64_t address, int depth)
{
	const struct code_place *caller = NULL;
	Dwarf_Die die, type;

	if (depth < DEEPEST_CALLER && die_function_at(info, address, &die) &&
	    die_reference(&die, DW_AT_type, &type))
		caller = place_of_die(info, &die);
	return caller && !may_be_dropped(caller, depth + 1);
}

struct walk {
	struct debuginfo *info;
	int steps;
	bool returns; /* some path reaches a return with the result in place */
};

/* Whether some path from `address` reads one of the registers in `live` before it writes it. */
static bool is_read_from(struct walk *walk, uint64_t address, uint64_t live)
{
	struct instruction instruction;
	struct register_use use;

	while (live && walk->steps++ < MOST_INSTRUCTIONS &&
	       instruction_at(walk->info, address, &instruction) &&
	       registers_used(walk->info, &instruction, &use)) {
		if (use.read & live)
			return true;
		live &= ~use.written;
		address += instruction.length;
		walk->returns |= instruction.flow == FLOW_RETURN && live;
		if (instruction.flow == FLOW_NEXT)
			continue;
		if (instruction.flow != FLOW_JUMP || instruction.is_indirect)
			break;
		if (!instruction.is_conditional)
			address = instruction.target;
		else if (instruction.target >= address &&
			 is_read_from(walk, instruction.target, live))
			return true;
	}
	return false;
}

static bool caller_uses_result(const struct code_place *function, const struct instruction *call,
			       int depth)
{
	const struct abi *abi = function->info->abi;
	struct walk walk = { function->info, .returns = call->flow == FLOW_JUMP };
	struct abi_slot slot = abi->result(ctype_from_die(function->info, function->die));
	uint64_t live = 0;

	for (unsigned int i = 0; i < slot.register_count; i++)
		live |= slot.registers[i] < 64 ? 1ULL << slot.registers[i] : 0;
	if (call->flow == FLOW_CALL && is_read_from(&walk, call->address + call->length, live))
		return true;
	return walk.returns && dwarf_haspc(function->die, call->address) <= 0 &&
	       passes_result_on(function->info, call->address, depth);
}

/* gcc renames a function when it changes it. LLVM may change any optimised one that is local. */
static bool llvm_may_have_changed(const struct code_place *function)
{
	const struct symbol *symbol =
		symbol_at(function->info, function->address, function->symbol);

	if (!symbol || symbol->is_global || !die_is_from_llvm(function->die))
		return false;
	if (die_language(function->die) == LANGUAGE_RUST)
		return !keeps_variables_in_frame(function->die);
	return dwarf_hasattr(function->die, DW_AT_call_all_calls) ||
	       dwarf_hasattr(function->die, DW_AT_GNU_all_call_sites);
}

static bool may_be_dropped(const struct code_place *function, int depth)
{
	bool is_changed = function->symbol && symbol_may_lack_result(function->symbol);
	instruction_list calls;

	if (!is_changed && !llvm_may_have_changed(function))
		return false;
	calls = branches_to(function->info, function->address);
	vector_each(call, &calls)
		if (caller_uses_result(function, call, depth))
			return false;
	/* A function that is only called through pointers keeps its signature. */
	return is_changed || calls.count;
}

bool code_may_drop_result(const struct code_place *function)
{
	return function->die && may_be_dropped(function, 0);
}
