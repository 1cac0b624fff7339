/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The decoder of each instruction set. */
#ifndef SPILE_DISASM_INTERNAL_H
#define SPILE_DISASM_INTERNAL_H

#include "lib/disasm/disasm.h"

struct disassembler {
	enum sp_unwind_machine machine;
	csh handle;
	cs_insn *scratch; /* NULL if Capstone is not used */
};

/* `instruction` has its address, and otherwise describes a FLOW_NEXT. */
bool decode_x86(struct disassembler *disassembler, const uint8_t *code, size_t size,
		struct instruction *instruction);
bool decode_aarch64(const uint8_t *code, size_t size, struct instruction *instruction);

#endif
