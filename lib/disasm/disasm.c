// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens Capstone and chooses the decoder. */
#include <stdlib.h>

#include "lib/disasm/internal.h"
#include "lib/util/memory.h"

struct disassembler *disassembler_open(enum sp_unwind_machine machine)
{
	if (machine == SP_UNWIND_ARM)
		return NULL;

	struct disassembler *disassembler = must_alloc(sizeof(*disassembler));

	disassembler->machine = machine;
	if (machine == SP_UNWIND_AARCH64)
		return disassembler;
	if (cs_open(CS_ARCH_X86, machine == SP_UNWIND_I386 ? CS_MODE_32 : CS_MODE_64,
		    &disassembler->handle) != CS_ERR_OK)
		out_of_memory();
	cs_option(disassembler->handle, CS_OPT_DETAIL, CS_OPT_ON);
	disassembler->scratch = cs_malloc(disassembler->handle);
	if (!disassembler->scratch)
		out_of_memory();
	return disassembler;
}

void disassembler_close(struct disassembler *disassembler)
{
	if (disassembler && disassembler->scratch) {
		cs_free(disassembler->scratch, 1);
		cs_close(&disassembler->handle);
	}
	free(disassembler);
}

void disassembler_cleanup(struct disassembler **disassembler)
{
	disassembler_close(*disassembler);
}

csh disassembler_handle(const struct disassembler *disassembler)
{
	return disassembler->handle;
}

bool disassemble(struct disassembler *disassembler, const uint8_t *code, size_t size,
		 uint64_t address, struct instruction *instruction)
{
	*instruction = (struct instruction){ .address = address, .vex_opcode = -1 };
	if (disassembler->machine == SP_UNWIND_AARCH64)
		return decode_aarch64(code, size, instruction);
	return decode_x86(disassembler, code, size, instruction);
}
