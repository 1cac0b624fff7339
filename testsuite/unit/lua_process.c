// SPDX-License-Identifier: GPL-2.0-or-later
/* Lua 5.4, in which the main chunk calls the global f, and that calls itself through C. */
#include "formats/interpreters/lua.h"
#include "testsuite/unit/script_processes.h"

#define FRESH 4

static const struct sp_lua_layout layout = {
	.minor = 4,
	.state_status = 10,
	.state_call = 32,
	.state_error_jump = 88,
	.call = { 16, 0, 32, 62 },
	.fresh_flag = FRESH,
	.closure_proto = 24,
	.proto_type = 10,
	.code = 64,
	.code_count = 24,
	.constants = 56,
	.lines = 88,
	.source = 112,
	.first_line = 44,
	.operations = { [11] = SP_LUA_FIELD, [68] = SP_LUA_CALL },
};

static sp_u64 string(struct interp_process *process, const char *text)
{
	return process_add_text(process, PROCESS_OBJECT(process, 24, { 8, 4 }), 24, text);
}

/* Its function has the instructions GETTABUP and CALL, on two lines. It is at the second. */
static sp_u64 call(struct interp_process *process, sp_u64 previous, sp_u32 first_line,
		   sp_u32 status)
{
	const sp_u64 code = PROCESS_OBJECT(process, 8, { 0, 11 | 68ULL << 32 });
	const sp_u64 proto = PROCESS_OBJECT(
		process, 120, { 8, 10 }, { 24, 2 }, { 44, first_line },
		{ 56, PROCESS_OBJECT(process, 16, { 0, string(process, "f") }, { 8, 4 }) },
		{ 64, code }, { 88, PROCESS_OBJECT(process, 8, { 0, 0x0101 }) },
		{ 112, string(process, "@a.lua") });

	return PROCESS_OBJECT(
		process, 72,
		{ 0, PROCESS_OBJECT(process, 16, { 0, PROCESS_OBJECT(process, 32, { 24, proto }) },
				    { 8, 6 }) },
		{ 16, previous }, { 32, code + 8 }, { 62, status });
}

void make_lua_process(struct interp_process *process)
{
	sp_u64 top;

	process_init(process, 3, "cLiLc");
	*(struct sp_lua_layout *)process->layout = layout;
	top = call(process, call(process, call(process, 0, 0, FRESH), 10, 0), 10, FRESH);
	process->registers[SP_X86_64_R15] =
		PROCESS_OBJECT(process, 96, { 8, 8 }, { 32, top }, { 88, process_stack_at(2) });
}
