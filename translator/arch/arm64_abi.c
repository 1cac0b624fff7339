// SPDX-License-Identifier: GPL-2.0-or-later
/* The AArch64 procedure call standard. Of 32-bit Arm, which cannot be probed, only types matter. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "formats/arm.h"
#include "translator/arch/abis.h"

enum {
	X0 = 0,
	X8 = 8,
	TPIDR_EL0 = 36,
	V0 = 64,
	V31 = 95,
};

#define ARGUMENT_REGISTERS 8
#define MOST_FLOAT_MEMBERS 4
#define DEEPEST_NESTING 32
#define INSTRUCTION_SIZE 4

static const int argument_registers[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
static const int go_registers[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static int dwarf_register(uint64_t number)
{
	return number <= SP_AARCH64_PC || number == TPIDR_EL0 || (number >= V0 && number <= V31)
		       ? (int)number
		       : ABI_NO_REGISTER;
}

static int no_dwarf_register(UNUSED uint64_t number)
{
	return ABI_NO_REGISTER;
}

static int named_register(const char *name, unsigned int *shift)
{
	static const char *const special[] = { "fp", "lr", "sp", "pc" };
	char *end;

	*shift = 0;
	for (size_t i = 0; i < COUNT_OF(special); i++)
		if (!strcmp(name, special[i]))
			return SP_AARCH64_FP + (int)i;
	if (!name[0] || !name[1])
		return ABI_NO_REGISTER;

	unsigned long number = strtoul(name + 1, &end, 10);

	if (!*end && strchr("xw", name[0]) && number <= SP_AARCH64_LR)
		return (int)number;
	return !*end && strchr("vqds", name[0]) && number <= V31 - V0 ? V0 + (int)number
								      : ABI_NO_REGISTER;
}

/* What a type is made of. */
struct makeup {
	uint64_t float_size, alignment;
	bool is_mixed, is_unknown;
};

static void examine(struct makeup *makeup, const struct ctype *type, int depth)
{
	uint64_t size = ctype_size(type);

	type = ctype_resolve(type);
	if (depth > DEEPEST_NESTING || type->kind == CTYPE_OTHER) {
		makeup->is_unknown = true;
	} else if (ctype_is_record(type)) {
		vector_each(member, ctype_members(type))
			examine(makeup, member->type, depth + 1);
	} else if (type->kind == CTYPE_ARRAY) {
		examine(makeup, type->target, depth + 1);
	} else {
		makeup->is_mixed |= type->kind != CTYPE_FLOAT ||
				    (makeup->float_size && makeup->float_size != size);
		makeup->float_size = size;
		if (size > makeup->alignment)
			makeup->alignment = size;
	}
}

/* What the earlier arguments have taken. */
struct allocation {
	uint64_t integers, floats, stack;
};

/* Up to four floats of one size go in a register each, which only doubles can be joined from. */
static bool take_floats(struct allocation *taken, uint64_t size, uint64_t each,
			struct abi_slot *slot)
{
	uint64_t first = taken->floats;

	taken->floats += size / each;
	if (taken->floats > ARGUMENT_REGISTERS)
		return false;
	if (each == sizeof(double) || (each < sizeof(double) && size == each))
		slot->kind = ABI_REGISTERS;
	for (uint64_t i = first; i < taken->floats; i++)
		slot->registers[slot->register_count++] = V0 + (int)i;
	return true;
}

static bool take_integers(struct allocation *taken, uint64_t size, uint64_t alignment,
			  struct abi_slot *slot)
{
	uint64_t first = round_up(taken->integers, alignment / 8);

	taken->integers = first + round_up(size, 8) / 8;
	if (taken->integers > ARGUMENT_REGISTERS)
		return false;
	slot->kind = ABI_REGISTERS;
	for (uint64_t i = first; i < taken->integers; i++)
		slot->registers[slot->register_count++] = X0 + (int)i;
	return true;
}

/* False if nothing is known of this argument's place, and so of the later ones'. */
static bool allocate(struct allocation *taken, const struct ctype *type, struct abi_slot *slot)
{
	struct makeup makeup = { .alignment = 8 };
	uint64_t size = ctype_size(type);

	examine(&makeup, type, 0);

	bool is_floats = !makeup.is_mixed && makeup.float_size &&
			 size <= MOST_FLOAT_MEMBERS * makeup.float_size;

	*slot = (struct abi_slot){ .is_indirect = ctype_is_passed_by_reference(type) ||
						  (!is_floats && size > 16) };
	if (slot->is_indirect)
		size = makeup.alignment = 8;
	else if (makeup.is_unknown)
		return false;
	if (is_floats && !slot->is_indirect ? take_floats(taken, size, makeup.float_size, slot)
					    : take_integers(taken, size, makeup.alignment, slot))
		return true;
	slot->kind = ABI_STACK;
	slot->offset = round_up(taken->stack, makeup.alignment);
	taken->stack = slot->offset + size;
	return true;
}

static struct abi_slot argument(const struct ctype *prototype, size_t index)
{
	struct allocation taken = { 0 };
	struct abi_slot slot = { .kind = ABI_UNKNOWN };

	for (size_t i = 0; i <= index; i++)
		if (!allocate(&taken, ctype_members(prototype)->items[i].type, &slot))
			break;
	return slot;
}

/* A result in memory has its address passed in x8, which the function need not keep. */
static struct abi_slot result(const struct ctype *prototype)
{
	struct abi_slot slot;

	allocate(&(struct allocation){ 0 }, prototype->target, &slot);
	if (slot.is_indirect)
		slot.registers[0] = X8;
	slot.is_at_entry = slot.is_indirect;
	return slot;
}

static uint32_t instruction_at(const uint8_t *code, size_t at)
{
	uint32_t instruction;

	memcpy(&instruction, code + at, sizeof(instruction));
	return instruction;
}

/* The link register tells the caller until the first call, with or without a frame record. */
static bool builds_frame(UNUSED const uint8_t *code, UNUSED size_t size)
{
	return true;
}

static bool may_jump_to(const uint8_t *code, size_t size, size_t target)
{
	bool is_conditional;

	for (size_t at = target + INSTRUCTION_SIZE; at + INSTRUCTION_SIZE <= size;
	     at += INSTRUCTION_SIZE)
		if (at + sp_aarch64_branch(instruction_at(code, at), &is_conditional) == target)
			return true;
	return false;
}

const struct abi aarch64_abi = {
	.name = "AArch64",
	.elf_machine = EM_AARCH64,
	.word_size = 8,
	.triplet = "aarch64-linux-gnu",
	.has_uprobes = true,
	.stack_pointer = SP_AARCH64_SP,
	.instruction_pointer = SP_AARCH64_PC,
	.thread_pointer = TPIDR_EL0,
	.dwarf_register = dwarf_register,
	.named_register = named_register,
	.has_bracketed_operands = true,
	.argument_registers = argument_registers,
	.argument_register_count = COUNT_OF(argument_registers),
	.go_registers = go_registers,
	.go_register_count = COUNT_OF(go_registers),
	.go_float_register = V0,
	.callee_saved = 0x3ff80000, /* x19 to x29 */
	.argument = argument,
	.result = result,
	.builds_frame = builds_frame,
	.may_jump_to = may_jump_to,
	.got_relocation = R_AARCH64_GLOB_DAT,
	.copy_relocation = R_AARCH64_COPY,
	.tls_offset_relocation = R_AARCH64_TLS_TPREL,
	.tls_module_relocation = R_AARCH64_TLS_DTPMOD,
	.tls_descriptor_relocation = R_AARCH64_TLSDESC,
	.tls_header_size = 16,
};

const struct abi arm_abi = {
	.name = "32-bit Arm",
	.elf_machine = EM_ARM,
	.word_size = 4,
	.triplet = "arm-linux-gnueabihf",
	.thread_pointer = TPIDR_EL0,
	.dwarf_register = no_dwarf_register,
	.got_relocation = R_ARM_GLOB_DAT,
	.copy_relocation = R_ARM_COPY,
	.tls_offset_relocation = R_ARM_TLS_TPOFF32,
	.tls_module_relocation = R_ARM_TLS_DTPMOD32,
	.tls_header_size = 8,
};
