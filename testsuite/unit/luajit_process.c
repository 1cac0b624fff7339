// SPDX-License-Identifier: GPL-2.0-or-later
/* LuaJIT, in which the main chunk calls the global f, or a trace of the main chunk inlines it. */
#include "formats/interpreters/luajit.h"
#include "testsuite/unit/script_processes.h"

#define FUNCTION_TAG (0x1fff7ULL << 47)
#define BYTECODE 104
#define TYPE(number)                                                                               \
	{                                                                                          \
		9, number                                                                          \
	}

static sp_u64 string(struct interp_process *process, const char *text)
{
	return process_add_text(process, PROCESS_OBJECT(process, 24, TYPE(4)), 24, text);
}

/* Its instructions are FUNCF, GGET, CALL and RET0, each on a line of its own. */
static sp_u64 proto(struct interp_process *process, sp_u32 first_line)
{
	const sp_u64 constants = PROCESS_OBJECT(process, 8, { 0, string(process, "f") });

	return PROCESS_OBJECT(process, BYTECODE + 16, TYPE(7), { 12, 4 }, { 32, constants + 8 },
			      { 64, string(process, "@a.lua") }, { 72, first_line | 3ULL << 32 },
			      { 80, PROCESS_OBJECT(process, 8, { 0, 0x030201 }) },
			      { BYTECODE, 89 | 54ULL << 32 }, { BYTECODE + 8, 66 | 75ULL << 32 });
}

static sp_u64 function(struct interp_process *process, sp_u64 prototype)
{
	return FUNCTION_TAG | PROCESS_OBJECT(process, 40, TYPE(8), { 32, prototype + BYTECODE });
}

/* Its one snapshot has the callee's link. Generated code is at address 1. */
static sp_u64 trace(struct interp_process *process, sp_u64 link, sp_u64 pc)
{
	return PROCESS_OBJECT(
		process, 96, { 9, 9 | 1 << 8 }, { 32, PROCESS_OBJECT(process, 16, { 8, link }) },
		{ 48, PROCESS_OBJECT(process, 24, { 10, 1 }) },
		{ 56, PROCESS_OBJECT(process, 16, { 0, 3 << 24 | 0x10000 }, { 4, pc << 8 | 2 }) },
		{ 84, 16 });
}

void make_luajit_process(struct interp_process *process, bool is_in_trace)
{
	const sp_u64 c_frame = process_stack_at(1);
	sp_u64 chunk, callee, link, stack, global, state;

	process_init(process, 2, is_in_trace ? "gLc" : "cLc");
	*(struct sp_luajit_layout *)process->layout =
		(struct sp_luajit_layout){ .dispatch = 64, .jit_base = 16, .traces = 24 };
	chunk = proto(process, 0);
	callee = proto(process, 10);
	link = chunk + BYTECODE + 12;
	stack = PROCESS_OBJECT(process, 64, { 16, function(process, chunk) }, { 24, 16 | 5 },
			       { 32, is_in_trace ? 0 : function(process, callee) },
			       { 40, is_in_trace ? 0 : link });
	global = PROCESS_OBJECT(
		process, 32, { 0, is_in_trace }, { 16, is_in_trace ? stack + 32 : 0 },
		{ 24, PROCESS_OBJECT(process, 16,
				     { 8, trace(process, link, callee + BYTECODE + 4) }) });
	state = PROCESS_OBJECT(process, 88, TYPE(6), { 16, global }, { 32, stack + 48 },
			       { 48, stack + 64 }, { 56, stack }, { 80, c_frame });
	process_store(process, global + 8, state, sizeof(state));
	process_store(process, c_frame + 16, state, sizeof(state));
	process->registers[SP_X86_64_R14] = global + 64;
	process->registers[SP_X86_64_BX] = callee + BYTECODE + 8;
}
