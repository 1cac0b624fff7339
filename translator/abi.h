/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the translator knows about a processor's registers and calling convention. Registers
 * have the runtime's numbers, which are those of the kernel's own DWARF.
 */
#ifndef SPILE_ABI_H
#define SPILE_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctype;

#define ABI_NO_REGISTER (-1)

/* Where an argument is at a function's first instruction, or a result just after its return. */
struct abi_slot {
	enum {
		ABI_UNKNOWN,
		ABI_REGISTERS, /* a word in each */
		ABI_STACK,     /* `offset` bytes above the stack pointer */
	} kind;
	int registers[2];
	unsigned int register_count;
	uint64_t offset;
	bool is_indirect; /* the slot holds the value's address */
	bool is_at_entry; /* of a result: the slot holds that only when the function is called */
};

struct abi {
	const char *name;
	unsigned int elf_machine, word_size;
	const char *triplet;	   /* of its cross compiler */
	const char *compiler_flag; /* that makes its kernel's gcc compile for it, or NULL */
	bool has_uprobes; /* without them, the functions below are NULL, except the first */
	int stack_pointer, instruction_pointer, thread_pointer;

	/* The register with that DWARF number, or ABI_NO_REGISTER. */
	int (*dwarf_register)(uint64_t number);
	/* The register that assembly calls `name`, and the bit at which that part of it starts. */
	int (*named_register)(const char *name, unsigned int *shift);
	bool has_bracketed_operands; /* its assembly writes "[x1, 8]", and not "8(%rsi)" */

	/* The registers of the integer arguments in C, and those of arguments and results in Go. */
	const int *argument_registers, *go_registers;
	unsigned int argument_register_count, go_register_count;
	int go_float_register; /* the first; the others follow it */
	uint64_t callee_saved; /* a bit for each register that a call preserves */

	struct abi_slot (*argument)(const struct ctype *prototype, size_t index);
	struct abi_slot (*result)(const struct ctype *prototype);

	/* Whether the runtime can still find the return address after this code's prologue. */
	bool (*builds_frame)(const uint8_t *code, size_t size);
	/* Whether anything in it may be a jump to `target`, an offset into it. */
	bool (*may_jump_to)(const uint8_t *code, size_t size, size_t target);
	/* Where a direct call or jump at `code`, which lies at `address`, leads; or 0. May be NULL.
	 */
	uint64_t (*branch_target)(const uint8_t *code, size_t size, uint64_t address);
	/* The address that an instruction at `at` computes, or 0. `code` lies at `start`. May be
	 * NULL. */
	uint64_t (*address_taken)(const uint8_t *code, size_t size, size_t at, uint64_t start);

	/* Dynamic relocations that fill a GOT slot, and that copy a variable into the program. */
	unsigned int got_relocation, copy_relocation;
	/* Dynamic relocations that leave a thread-local block's offset, or its module's number. */
	unsigned int tls_offset_relocation, tls_module_relocation;
	unsigned int tls_descriptor_relocation; /* or 0 */
	/* Blocks follow this much from the thread pointer on. With 0, they precede it. */
	unsigned int tls_header_size;
};

static inline bool abi_is_callee_saved(const struct abi *abi, int number)
{
	return number >= 0 && number < 64 && abi->callee_saved >> number & 1;
}

/* NULL for a processor that is not supported. */
const struct abi *abi_for_machine(unsigned int elf_machine);

#endif
