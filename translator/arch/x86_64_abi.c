// SPDX-License-Identifier: GPL-2.0-or-later
/* The System V conventions for x86-64 and i386. */
#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "translator/arch/abis.h"

enum {
	RAX,
	RDX,
	RCX,
	RBX,
	RSI,
	RDI,
	RBP,
	RSP,
	R8,
	R9,
	R10,
	R11,
	R12,
	R13,
	R14,
	R15,
	RIP = 16,
	XMM0,
	XMM15 = 32
};
enum {
	FS_BASE = 58,
	GS_BASE
};

#define FLOAT_ARGUMENTS 8
#define DEEPEST_NESTING 32

static const int argument_registers[] = { RDI, RSI, RDX, RCX, R8, R9 };
static const int go_registers[] = { RAX, RBX, RCX, RDI, RSI, R8, R9, R10, R11 };
static const int result_registers[] = { RAX, RDX };

static int dwarf_register_64(uint64_t number)
{
	return number <= XMM15 || number == FS_BASE || number == GS_BASE ? (int)number
									 : ABI_NO_REGISTER;
}

static int dwarf_register_32(uint64_t number)
{
	static const int general[] = { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, RIP };

	if (number < COUNT_OF(general))
		return general[number];
	return number >= 21 && number <= 28 ? XMM0 + (int)number - 21 : ABI_NO_REGISTER;
}

static int named_register(const char *name, unsigned int *shift)
{
	static const char *const names[][5] = {
		{ "rax", "eax", "ax", "al", "ah" },
		{ "rdx", "edx", "dx", "dl", "dh" },
		{ "rcx", "ecx", "cx", "cl", "ch" },
		{ "rbx", "ebx", "bx", "bl", "bh" },
		{ "rsi", "esi", "si", "sil" },
		{ "rdi", "edi", "di", "dil" },
		{ "rbp", "ebp", "bp", "bpl" },
		{ "rsp", "esp", "sp", "spl" },
		{ "r8", "r8d", "r8w", "r8b" },
		{ "r9", "r9d", "r9w", "r9b" },
		{ "r10", "r10d", "r10w", "r10b" },
		{ "r11", "r11d", "r11w", "r11b" },
		{ "r12", "r12d", "r12w", "r12b" },
		{ "r13", "r13d", "r13w", "r13b" },
		{ "r14", "r14d", "r14w", "r14b" },
		{ "r15", "r15d", "r15w", "r15b" },
		{ "rip", "eip" },
	};

	*shift = 0;
	/* The low bits of %ymm0 and %zmm0 are %xmm0. */
	if (*name && strchr("xyz", *name) && !strncmp(name + 1, "mm", 2) &&
	    isdigit((unsigned char)name[3])) {
		char *end;
		long index = strtol(name + 3, &end, 10);

		return !*end && index <= XMM15 - XMM0 ? XMM0 + (int)index : ABI_NO_REGISTER;
	}
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		for (size_t part = 0; part < COUNT_OF(names[i]) && names[i][part]; part++) {
			if (strcmp(name, names[i][part]) != 0)
				continue;
			*shift = part == 4 ? 8 : 0;
			return (int)i;
		}
	}
	return ABI_NO_REGISTER;
}

/* Ordered so that the class of a word is the greatest among its fields. */
enum word_class {
	CLASS_EMPTY,
	CLASS_FLOAT,
	CLASS_INTEGER,
	CLASS_MEMORY,
	CLASS_UNKNOWN
};

struct classes {
	enum word_class words[2];
	uint64_t alignment;
};

static void mark(struct classes *classes, uint64_t offset, uint64_t size, enum word_class class)
{
	for (uint64_t word = offset / 8; word < 2 && word * 8 < offset + size; word++)
		if (classes->words[word] < class)
			classes->words[word] = class;
}

static void classify(struct classes *classes, const struct ctype *type, uint64_t offset, int depth)
{
	uint64_t size = ctype_size(type);

	type = ctype_resolve(type);
	if (depth > DEEPEST_NESTING || type->kind == CTYPE_OTHER) {
		mark(classes, 0, 16, CLASS_UNKNOWN);
	} else if (ctype_is_record(type)) {
		vector_each(member, ctype_members(type)) {
			if (member->bit_size)
				mark(classes, offset + member->bit_offset / 8, 1, CLASS_INTEGER);
			else
				classify(classes, member->type, offset + member->bit_offset / 8,
					 depth + 1);
		}
	} else if (type->kind == CTYPE_ARRAY) {
		for (uint64_t i = 0; i < type->count && i < 16; i++)
			classify(classes, type->target, offset + i * ctype_size(type->target),
				 depth + 1);
	} else if (size) {
		bool is_float = type->kind == CTYPE_FLOAT;

		if (size > classes->alignment)
			classes->alignment = size;
		if (offset % size || (is_float && size > 8))
			mark(classes, 0, 16, CLASS_MEMORY);
		mark(classes, offset, size, is_float ? CLASS_FLOAT : CLASS_INTEGER);
	}
}

static struct classes classes_of(const struct ctype *type)
{
	struct classes classes = { .alignment = 8 };

	if (ctype_is_passed_by_reference(type))
		return (struct classes){ { CLASS_INTEGER }, 8 };
	classify(&classes, type, 0, 0);
	if (ctype_size(type) > 16)
		mark(&classes, 0, 16, CLASS_MEMORY);
	return classes;
}

/* What the earlier arguments have taken. */
struct allocation {
	const int *integers;
	size_t integers_left;
	int floats_used;
	uint64_t stack;
};

static bool take_registers(struct allocation *taken, struct classes classes, struct abi_slot *slot)
{
	struct allocation after = *taken;

	for (size_t i = 0; i < 2 && classes.words[i] != CLASS_EMPTY; i++) {
		if (classes.words[i] == CLASS_INTEGER && after.integers_left) {
			slot->registers[slot->register_count++] = *after.integers++;
			after.integers_left--;
		} else if (classes.words[i] == CLASS_FLOAT && after.floats_used < FLOAT_ARGUMENTS) {
			slot->registers[slot->register_count++] = XMM0 + after.floats_used++;
		} else {
			return false;
		}
	}
	slot->kind = ABI_REGISTERS;
	*taken = after;
	return true;
}

static struct abi_slot result_64(const struct ctype *prototype)
{
	const struct ctype *type = prototype->target;
	struct allocation taken = { result_registers, COUNT_OF(result_registers), 0, 0 };
	struct classes classes = classes_of(type);
	struct abi_slot slot = { .is_indirect = ctype_is_passed_by_reference(type) };

	if (take_registers(&taken, classes, &slot))
		return slot;
	/* What is neither in registers nor in memory is on the x87 stack. */
	if (classes.words[0] == CLASS_UNKNOWN || !ctype_is_record(ctype_resolve(type)))
		return (struct abi_slot){ .kind = ABI_UNKNOWN };
	return (struct abi_slot){ ABI_REGISTERS, { RAX }, 1, .is_indirect = true };
}

static struct abi_slot argument_64(const struct ctype *prototype, size_t index)
{
	/* The caller passes the address of a result that is returned in memory. */
	size_t hidden = result_64(prototype).is_indirect;
	struct allocation taken = { argument_registers + hidden,
				    COUNT_OF(argument_registers) - hidden, 0, 0 };
	struct abi_slot slot = { .kind = ABI_UNKNOWN };

	for (size_t i = 0; i <= index; i++) {
		const struct ctype *type = ctype_members(prototype)->items[i].type;
		struct classes classes = classes_of(type);

		if (classes.words[0] == CLASS_UNKNOWN)
			return (struct abi_slot){ .kind = ABI_UNKNOWN };
		slot = (struct abi_slot){ .is_indirect = ctype_is_passed_by_reference(type) };
		if (take_registers(&taken, classes, &slot))
			continue;
		taken.stack = round_up(taken.stack, classes.alignment);
		slot.kind = ABI_STACK;
		slot.offset = 8 + taken.stack; /* above the return address */
		taken.stack += slot.is_indirect ? 8 : ctype_size(type);
	}
	return slot;
}

static struct abi_slot result_32(const struct ctype *prototype)
{
	const struct ctype *type = ctype_resolve(prototype->target);

	if (ctype_is_record(type))
		return (struct abi_slot){ ABI_REGISTERS, { RAX }, 1, .is_indirect = true };
	if (type->kind == CTYPE_FLOAT || type->kind == CTYPE_OTHER)
		return (struct abi_slot){ .kind = ABI_UNKNOWN };
	return (struct abi_slot){ ABI_REGISTERS, { RAX, RDX }, .register_count = 2 };
}

static struct abi_slot argument_32(const struct ctype *prototype, size_t index)
{
	const struct ctype_member *parameters = ctype_members(prototype)->items;
	struct abi_slot slot = { ABI_STACK, .offset = result_32(prototype).is_indirect ? 8 : 4 };

	for (size_t i = 0; i < index; i++)
		slot.offset += ctype_is_passed_by_reference(parameters[i].type)
				       ? 4
				       : round_up(ctype_size(parameters[i].type), 4);
	slot.is_indirect = ctype_is_passed_by_reference(parameters[index].type);
	return slot;
}

static bool builds_frame(const uint8_t *code, size_t size)
{
	size_t start = size >= 4 && !memcmp(code, "\xf3\x0f\x1e", 3) ? 4 : 0; /* endbr */

	/* push %bp; mov %sp,%bp */
	return size >= start + 4 && (!memcmp(code + start, "\x55\x48\x89\xe5", 4) ||
				     !memcmp(code + start, "\x55\x89\xe5", 3));
}

/* Instructions are not decoded, so any bytes that look like such a jump count. */
static bool may_jump_to(const uint8_t *code, size_t size, size_t target)
{
	for (size_t at = target; at + 2 <= size; at++) {
		bool is_short = code[at] == 0xeb || (code[at] & 0xf0) == 0x70;
		bool is_near = code[at] == 0xe9 ||
			       (at && code[at - 1] == 0x0f && (code[at] & 0xf0) == 0x80);
		int32_t distance;

		if (is_short && at + 2 + (size_t)(int8_t)code[at + 1] == target)
			return true;
		if (!is_near || at + 5 > size)
			continue;
		memcpy(&distance, code + at + 1, sizeof(distance));
		if (at + 5 + (size_t)distance == target)
			return true;
	}
	return false;
}

static uint64_t branch_target(const uint8_t *code, size_t size, uint64_t address)
{
	int32_t distance;

	if (size >= 2 && *code == 0xeb)
		return address + 2 + (uint64_t)(int8_t)code[1];
	if (size < 5 || (*code != 0xe8 && *code != 0xe9))
		return 0;
	memcpy(&distance, code + 1, sizeof(distance));
	return address + 5 + (uint64_t)distance;
}

/* lea DISTANCE(%rip), REGISTER */
static uint64_t address_taken_64(const uint8_t *code, size_t size, size_t at, uint64_t start)
{
	const size_t length = 7;
	int32_t distance;

	if (at + length > size || (code[at] & 0xfb) != 0x48 || code[at + 1] != 0x8d ||
	    (code[at + 2] & 0xc7) != 0x05)
		return 0;
	memcpy(&distance, code + at + 3, sizeof(distance));
	return start + at + length + (uint64_t)distance;
}

const struct abi x86_64_abi = {
	.name = "x86-64",
	.elf_machine = EM_X86_64,
	.triplet = "x86_64-linux-gnu",
	.has_uprobes = true,
	.word_size = 8,
	.compiler_flag = "-m64",
	.stack_pointer = RSP,
	.instruction_pointer = RIP,
	.thread_pointer = FS_BASE,
	.dwarf_register = dwarf_register_64,
	.named_register = named_register,
	.argument_registers = argument_registers,
	.argument_register_count = COUNT_OF(argument_registers),
	.go_registers = go_registers,
	.go_register_count = COUNT_OF(go_registers),
	.go_float_register = XMM0,
	.callee_saved = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15,
	.branch_target = branch_target,
	.argument = argument_64,
	.result = result_64,
	.builds_frame = builds_frame,
	.may_jump_to = may_jump_to,
	.address_taken = address_taken_64,
	.got_relocation = R_X86_64_GLOB_DAT,
	.copy_relocation = R_X86_64_COPY,
	.tls_offset_relocation = R_X86_64_TPOFF64,
	.tls_module_relocation = R_X86_64_DTPMOD64,
};

const struct abi i386_abi = {
	.name = "i386",
	.elf_machine = EM_386,
	.triplet = "i686-linux-gnu",
	.has_uprobes = true,
	.word_size = 4,
	.compiler_flag = "-m32",
	.stack_pointer = RSP,
	.instruction_pointer = RIP,
	.thread_pointer = GS_BASE,
	.dwarf_register = dwarf_register_32,
	.named_register = named_register,
	.callee_saved = 1 << RBX | 1 << RBP | 1 << RSI | 1 << RDI,
	.branch_target = branch_target,
	.argument = argument_32,
	.result = result_32,
	.builds_frame = builds_frame,
	.may_jump_to = may_jump_to,
	.got_relocation = R_386_GLOB_DAT,
	.copy_relocation = R_386_COPY,
	.tls_offset_relocation = R_386_TLS_TPOFF,
	.tls_module_relocation = R_386_TLS_DTPMOD32,
};
