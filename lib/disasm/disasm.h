/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes one x86-64, i386 or AArch64 instruction, and says where control goes from it. */
#ifndef SPILE_DISASM_DISASM_H
#define SPILE_DISASM_DISASM_H

#include <capstone.h>
#include <stdbool.h>
#include <stdint.h>

#include "formats/unwind_table.h"

enum control_flow {
	FLOW_NEXT, /* a system call too */
	FLOW_CALL,
	FLOW_JUMP,
	FLOW_RETURN,
	FLOW_TRAP,  /* ud2, hlt, int3, brk, udf */
	FLOW_OTHER, /* a far jump, call or return, or a return from an interrupt */
};

struct instruction {
	uint64_t address;
	unsigned int length;
	enum control_flow flow;
	bool is_conditional; /* a jump that may fall through */
	bool is_indirect;    /* a call or jump through a register or memory */
	uint64_t target;     /* of a direct call or jump */
	unsigned int popped; /* the bytes of arguments that an x86 return removes */
	bool is_nop;	     /* padding, or a landing pad such as endbr64 or bti */
	int vex_opcode;	     /* the opcode byte after a VEX, EVEX or XOP prefix; else -1 */
	/*
	 * Capstone's operands, valid until the disassembler's next use. NULL on AArch64, and for an
	 * x86 instruction that Capstone does not know but whose encoding fixes its length and flow.
	 * Such an instruction may write any register that its ModRM byte or VEX prefix names.
	 */
	const cs_insn *detail;
};

/* One thread at a time may use it. */
struct disassembler;

#define AUTO_DISASSEMBLER __attribute__((cleanup(disassembler_cleanup)))

/* NULL for a machine that is not decoded. */
struct disassembler *disassembler_open(enum sp_unwind_machine machine);
void disassembler_close(struct disassembler *disassembler); /* accepts NULL */
void disassembler_cleanup(struct disassembler **disassembler);

/* For cs_regs_access() and its kin. */
csh disassembler_handle(const struct disassembler *disassembler);

/* False if the `size` bytes at `code` start with no instruction whose length is certain. */
bool disassemble(struct disassembler *disassembler, const uint8_t *code, size_t size,
		 uint64_t address, struct instruction *instruction);

#endif
