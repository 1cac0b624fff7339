/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between builds of LuaJIT 2.1 for x86-64 with 64-bit references (GC64). */
#ifndef SPILE_FORMATS_INTERPRETERS_LUAJIT_H
#define SPILE_FORMATS_INTERPRETERS_LUAJIT_H

#include "formats/interpreter_table.h"

#define SP_LUAJIT_FIRST_HEADER 89 /* the opcode FUNCF */

struct sp_luajit_layout {
	sp_u64 in_loop; /* an address in the interpreter, as linked */
	/* Offsets from the global_State. */
	sp_u32 dispatch; /* the table that r14 points to */
	sp_u32 vm_state;
	sp_u32 jit_base; /* cur_L is the word before */
	sp_u32 traces;
};

#endif
