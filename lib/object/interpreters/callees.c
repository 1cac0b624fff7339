// SPDX-License-Identifier: GPL-2.0-or-later
/* Goes through the call graph below a function, breadth first. */
#include "lib/object/interpreters/callees.h"

#include <stdlib.h>

#include "lib/disasm/disasm.h"

#define MAX_FUNCTIONS 128
#define MAX_DECODED 2048 /* bytes of each */

struct search {
	const struct recognition *found;
	bool (*is_wanted)(const struct object *object, uint64_t address); /* may be NULL */
	uint64_t variable;
	fde_list all;
	struct code_range functions[MAX_FUNCTIONS];
	size_t count;
};

static bool is_in_section(const struct object *object, const char *name, uint64_t address)
{
	GElf_Shdr header;

	return elf_section_named(object_elf(object), name, &header) &&
	       address - header.sh_addr < header.sh_size;
}

/* The PLT has one FDE, which can be larger than any function. */
static void note_target(struct search *search, uint64_t target)
{
	const struct fde *function = function_at(&search->all, target);

	for (size_t i = 0; i < search->count; i++)
		if (target - search->functions[i].start < search->functions[i].size)
			return;
	if (function && search->count < MAX_FUNCTIONS &&
	    is_in_section(search->found->object, ".text", target))
		search->functions[search->count++] =
			(struct code_range){ function->start, function->end - function->start };
}

static void note_operands(struct search *search, const struct instruction *instruction)
{
	const cs_x86 *x86 = &instruction->detail->detail->x86;

	for (const cs_x86_op *operand = x86->operands; operand < x86->operands + x86->op_count;
	     operand++) {
		const uint64_t address =
			instruction->address + instruction->length + operand->mem.disp;

		if (!search->variable && operand->type == X86_OP_MEM &&
		    operand->mem.base == X86_REG_RIP &&
		    search->is_wanted(search->found->object, address))
			search->variable = address;
	}
}

static void decode(struct search *search, struct disassembler *disassembler,
		   struct code_range function)
{
	size_t available;
	const uint8_t *code = object_bytes_at(search->found->object, function.start, &available);
	struct instruction instruction;

	for (size_t at = 0; code && at < function.size && at < available && at < MAX_DECODED &&
			    disassemble(disassembler, code + at, available - at,
					function.start + at, &instruction);
	     at += instruction.length) {
		if ((instruction.flow == FLOW_CALL || instruction.flow == FLOW_JUMP) &&
		    !instruction.is_indirect)
			note_target(search, instruction.target);
		else if (search->is_wanted && instruction.detail)
			note_operands(search, &instruction);
	}
}

/* It decodes the functions that are less than `depth` calls away. */
static void run_search(struct search *search, const char *caller, unsigned depth)
{
	AUTO_DISASSEMBLER struct disassembler *disassembler =
		disassembler_open(search->found->machine);
	GElf_Sym symbol;

	if (!disassembler || !find_symbol(search->found->object, caller, &symbol))
		return;
	search->all = list_functions(search->found->object);
	search->functions[search->count++] = (struct code_range){ symbol.st_value, symbol.st_size };
	for (size_t next = 0; depth && !search->variable; depth--)
		for (const size_t end = search->count; next < end; next++)
			decode(search, disassembler, search->functions[next]);
	free(search->all.items);
}

struct code_range largest_callee(const struct recognition *found, const char *caller,
				 unsigned depth)
{
	struct search search = { .found = found };
	struct code_range largest = { 0 };

	run_search(&search, caller, depth);
	for (size_t i = 1; i < search.count; i++)
		if (search.functions[i].size > largest.size)
			largest = search.functions[i];
	return largest;
}

uint64_t find_used_variable(const struct recognition *found, const char *caller, unsigned depth,
			    bool (*is_wanted)(const struct object *object, uint64_t address))
{
	struct search search = { .found = found, .is_wanted = is_wanted };

	run_search(&search, caller, depth + 1);
	return search.variable;
}
