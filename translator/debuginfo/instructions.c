// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds function bounds, instruction boundaries and callers in an object's machine code. */
#include "translator/debuginfo/instructions.h"

#include <stdlib.h>
#include <string.h>

#include "lib/object/machine.h"
#include "lib/object/unwind/fde_list.h"
#include "translator/abi.h"
#include "translator/debuginfo/sources.h"
#include "translator/debuginfo/symbols.h"

struct branch {
	uint64_t target, address;
};

/* Each list is made when it is first needed. */
struct machine_code {
	struct disassembler *disassembler; /* or NULL */
	bool has_fdes, has_branches;
	fde_list fdes;
	VECTOR(struct branch) branches; /* by target; some are bytes that only look like one */
};

static struct machine_code *machine_code_of(struct debuginfo *info)
{
	struct object *object = debuginfo_object(info);

	if (info->sources->machine_code)
		return info->sources->machine_code;
	info->sources->machine_code = arena_new(struct machine_code);
	if (object && machine_of(object))
		info->sources->machine_code->disassembler =
			disassembler_open(machine_of(object)->unwind);
	return info->sources->machine_code;
}

static const fde_list *fdes_of(struct debuginfo *info)
{
	struct machine_code *code = machine_code_of(info);
	struct object *object = debuginfo_object(info);
	Elf_Data *data;
	GElf_Shdr header;

	if (code->has_fdes || info->kind != DEBUGINFO_PROGRAM)
		return &code->fdes;
	code->has_fdes = true;
	data = elf_data_named(object_elf(object), ".eh_frame", &header);
	if (data)
		code->fdes =
			list_fdes(&(struct cfi_section){ object_header(object)->e_ident, data,
							 header.sh_addr, .is_eh_frame = true });
	return &code->fdes;
}

static int compare_with_fde(const void *key, const void *item)
{
	const uint64_t *address = key;
	const struct fde *fde = item;

	return (*address >= fde->end) - (*address < fde->start);
}

bool function_range_at(struct debuginfo *info, uint64_t address, struct address_range *range)
{
	const struct symbol *symbol = symbol_at(info, address, NULL);
	const fde_list *fdes;
	const struct fde *fde;

	if (symbol && symbol->is_function) {
		*range = (struct address_range){ symbol->address, symbol->address + symbol->size };
		return true;
	}
	fdes = fdes_of(info);
	fde = fdes->count
		      ? bsearch(&address, fdes->items, fdes->count, sizeof(*fde), compare_with_fde)
		      : NULL;
	if (fde)
		*range = (struct address_range){ fde->start, fde->end };
	return fde;
}

bool instruction_at(struct debuginfo *info, uint64_t address, struct instruction *instruction)
{
	struct disassembler *disassembler = machine_code_of(info)->disassembler;
	size_t size;
	const uint8_t *code =
		disassembler ? object_bytes_at(debuginfo_object(info), address, &size) : NULL;

	return code && disassemble(disassembler, code, size, address, instruction);
}

bool starts_instruction(struct debuginfo *info, uint64_t address)
{
	struct instruction instruction;
	struct address_range rest;

	if (!function_range_at(info, address, &rest))
		return false;
	while (rest.start < address && instruction_at(info, rest.start, &instruction))
		rest.start += instruction.length;
	return rest.start == address;
}

static uint64_t register_set(struct debuginfo *info, csh handle, const uint16_t *registers,
			     size_t count)
{
	uint64_t set = 0;
	unsigned int shift;

	for (size_t i = 0; i < count; i++) {
		int number =
			info->abi->named_register(cs_reg_name(handle, registers[i]) ?: "", &shift);

		if (number != ABI_NO_REGISTER)
			set |= 1ULL << number;
	}
	return set;
}

/* Such as "xor %eax,%eax", whose result does not depend on its operands. */
static bool sets_constant(const cs_insn *instruction)
{
	const cs_x86 *x86 = &instruction->detail->x86;

	return (strstr(instruction->mnemonic, "xor") || instruction->id == X86_INS_SUB ||
		instruction->id == X86_INS_SBB) &&
	       x86->op_count >= 2 && x86->operands[0].type == X86_OP_REG &&
	       x86->operands[1].type == X86_OP_REG && x86->operands[0].reg == x86->operands[1].reg;
}

bool registers_used(struct debuginfo *info, const struct instruction *instruction,
		    struct register_use *use)
{
	csh handle = disassembler_handle(machine_code_of(info)->disassembler);
	uint8_t read_count, written_count;
	cs_regs read, written;

	*use = (struct register_use){ 0 };
	if (instruction->is_nop)
		return true;
	if (!instruction->detail ||
	    cs_regs_access(handle, instruction->detail, read, &read_count, written, &written_count))
		return false;
	if (!sets_constant(instruction->detail))
		use->read = register_set(info, handle, read, read_count);
	use->written = register_set(info, handle, written, written_count);
	return true;
}

static int compare_branches(const void *left_item, const void *right_item)
{
	const struct branch *left = left_item, *right = right_item;

	return (left->target > right->target) - (left->target < right->target);
}

/* Decoding all of a large object would take seconds, so this only looks for the opcodes. */
static void list_branches(struct debuginfo *info, struct machine_code *code)
{
	Elf *elf = object_elf(debuginfo_object(info));
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf_Data *data =
			gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR
				? elf_getdata(section, NULL)
				: NULL;

		for (size_t at = 0; data && data->d_buf && at < data->d_size; at++) {
			uint64_t address = header.sh_addr + at;
			uint64_t target = info->abi->branch_target(
				(const uint8_t *)data->d_buf + at, data->d_size - at, address);

			if (target)
				vector_push(&code->branches, (struct branch){ target, address });
		}
	}
	if (code->branches.count)
		qsort(code->branches.items, code->branches.count, sizeof(struct branch),
		      compare_branches);
}

instruction_list branches_to(struct debuginfo *info, uint64_t target)
{
	struct machine_code *code = machine_code_of(info);
	const struct branch *branch = NULL;
	instruction_list found = { 0 };
	struct instruction instruction;

	if (!code->has_branches && code->disassembler && info->abi->branch_target)
		list_branches(info, code);
	code->has_branches = true;
	if (code->branches.count)
		branch = bsearch(&(struct branch){ .target = target }, code->branches.items,
				 code->branches.count, sizeof(*branch), compare_branches);
	if (!branch)
		return found;
	while (branch > code->branches.items && branch[-1].target == target)
		branch--;
	for (; branch < code->branches.items + code->branches.count && branch->target == target;
	     branch++) {
		/* The linker gives a call that it relaxes a prefix of one byte. */
		if ((starts_instruction(info, branch->address) ||
		     starts_instruction(info, branch->address - 1)) &&
		    instruction_at(info, branch->address, &instruction)) {
			instruction.detail = NULL;
			vector_push(&found, instruction);
		}
	}
	return found;
}
