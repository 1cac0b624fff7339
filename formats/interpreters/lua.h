/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The layout of a PUC Lua release. Each sp_u16 is an offset unless it says more. */
#ifndef SPILE_FORMATS_INTERPRETERS_LUA_H
#define SPILE_FORMATS_INTERPRETERS_LUA_H

#include "formats/interpreter_table.h"

#define SP_LUA_OPCODES 128

/* What an instruction says about the name of the value in its register A. */
enum sp_lua_operation {
	SP_LUA_OTHER,	  /* the value has none */
	SP_LUA_NO_TARGET, /* A is not a register that it sets */
	SP_LUA_JUMP,
	SP_LUA_CALL,
	SP_LUA_CLOSURE,
	SP_LUA_MOVE,
	SP_LUA_UPVALUE,
	SP_LUA_GLOBAL, /* constant Bx */
	SP_LUA_FIELD,  /* constant C */
	SP_LUA_INDEX,  /* C, which is a constant or a register */
};

enum sp_lua_call_field {
	SP_LUA_CALL_PREVIOUS, /* not in 5.1, where calls form an array */
	SP_LUA_CALL_FUNCTION,
	SP_LUA_CALL_PC,
	SP_LUA_CALL_STATUS, /* in 5.1, the count of tail calls */
	SP_LUA_CALL_FIELDS,
};

struct sp_lua_layout {
	sp_u16 minor; /* the version is 5.minor */
	sp_u16 state_status, state_call, state_error_jump;
	sp_u16 call[SP_LUA_CALL_FIELDS];
	sp_u16 call_base;	      /* needed only without a fresh_flag */
	sp_u16 fresh_flag, tail_flag; /* masks for the status, or 0 */
	sp_u16 closure_proto;
	sp_u16 proto_type; /* its tag */
	sp_u16 code, code_count, constants, lines, locals, local_count, upvalues, upvalue_count;
	sp_u16 source, first_line;
	sp_u8 operations[SP_LUA_OPCODES]; /* enum sp_lua_operation */
};

#endif
