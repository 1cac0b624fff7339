// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises PUC Lua, and knows the layouts of its 64-bit releases. */
#include "formats/interpreters/lua.h"

#include <stdlib.h>
#include <string.h>

#include "lib/object/interpreters/callees.h"
#include "lib/util/vector.h"

#define MIN_LOOP_SIZE 2048
#define VERSION_PREFIX ": Lua 5."

/* 5.2 and 5.3 number these alike. */
#define LOADS_5_2                                                                                  \
	[0] = SP_LUA_MOVE, [5] = SP_LUA_UPVALUE, [6] = SP_LUA_INDEX, [7] = SP_LUA_INDEX,           \
	[8] = SP_LUA_NO_TARGET, [12] = SP_LUA_INDEX

/* JMP, EQ, LT, LE, and after two tests CALL and TAILCALL. */
#define BRANCHES(jump)                                                                             \
	[jump] = SP_LUA_JUMP, [(jump) + 1] = SP_LUA_NO_TARGET, [(jump) + 2] = SP_LUA_NO_TARGET,    \
	[(jump) + 3] = SP_LUA_NO_TARGET, [(jump) + 6] = SP_LUA_CALL, [(jump) + 7] = SP_LUA_CALL

static const struct version {
	struct {
		unsigned first, last;
	} patches;
	struct sp_lua_layout layout;
} versions[] = {
	{ { 5, 5 },
	  { .minor = 1,
	    .state_status = 10,
	    .state_call = 40,
	    .state_error_jump = 168,
	    .call = { 0, 8, 24, 36 },
	    .closure_proto = 32,
	    .proto_type = 9,
	    .code = 24,
	    .code_count = 80,
	    .constants = 16,
	    .lines = 40,
	    .locals = 48,
	    .local_count = 92,
	    .upvalues = 56,
	    .upvalue_count = 72,
	    .source = 64,
	    .first_line = 96,
	    .operations = { [0] = SP_LUA_MOVE,
			    [4] = SP_LUA_UPVALUE,
			    [5] = SP_LUA_GLOBAL,
			    [6] = SP_LUA_INDEX,
			    [11] = SP_LUA_INDEX,
			    BRANCHES(22),
			    [36] = SP_LUA_CLOSURE } } },
	{ { 4, 4 },
	  { .minor = 2,
	    .state_status = 10,
	    .state_call = 32,
	    .state_error_jump = 112,
	    .call = { 16, 0, 56, 34 },
	    .call_base = 48,
	    .tail_flag = 64,
	    .closure_proto = 24,
	    .proto_type = 9,
	    .code = 24,
	    .code_count = 88,
	    .constants = 16,
	    .lines = 40,
	    .locals = 48,
	    .local_count = 100,
	    .upvalues = 56,
	    .upvalue_count = 80,
	    .source = 72,
	    .first_line = 104,
	    .operations = { LOADS_5_2, BRANCHES(23), [39] = SP_LUA_NO_TARGET } } },
	{ { 3, 6 },
	  { .minor = 3,
	    .state_status = 12,
	    .state_call = 32,
	    .state_error_jump = 88,
	    .call = { 16, 0, 40, 66 },
	    .fresh_flag = 8,
	    .tail_flag = 32,
	    .closure_proto = 24,
	    .proto_type = 9,
	    .code = 56,
	    .code_count = 24,
	    .constants = 48,
	    .lines = 72,
	    .locals = 80,
	    .local_count = 36,
	    .upvalues = 88,
	    .upvalue_count = 16,
	    .source = 104,
	    .first_line = 40,
	    .operations = { LOADS_5_2, BRANCHES(30), [46] = SP_LUA_NO_TARGET } } },
	{ { 2, 9 },
	  { .minor = 4,
	    .state_status = 10,
	    .state_call = 32,
	    .state_error_jump = 88,
	    .call = { 16, 0, 32, 62 },
	    .fresh_flag = 4,
	    .tail_flag = 32,
	    .closure_proto = 24,
	    .proto_type = 10,
	    .code = 64,
	    .code_count = 24,
	    .constants = 56,
	    .lines = 88,
	    .locals = 104,
	    .local_count = 36,
	    .upvalues = 80,
	    .upvalue_count = 16,
	    .source = 112,
	    .first_line = 44,
	    .operations = { [0] = SP_LUA_MOVE,
			    [9] = SP_LUA_UPVALUE,
			    [11] = SP_LUA_FIELD,
			    [14] = SP_LUA_FIELD,
			    [15] = SP_LUA_NO_TARGET,
			    [20] = SP_LUA_INDEX,
			    [56] = SP_LUA_JUMP,
			    [68] = SP_LUA_CALL,
			    [69] = SP_LUA_CALL,
			    [82] = SP_LUA_NO_TARGET } } },
};

/* lua_ident starts with "$Lua: Lua 5.1.5" or "$LuaVersion: Lua 5.4.6". */
static bool read_version(const struct object *object, unsigned long *minor, unsigned long *patch)
{
	char ident[32] = "", *text;

	for (size_t i = 0; i < sizeof(ident) - 1; i++)
		ident[i] = (char)initial_value(object, "lua_ident", i, 1);
	text = strstr(ident, VERSION_PREFIX);
	if (!text)
		return false;
	*minor = strtoul(text + strlen(VERSION_PREFIX), &text, 10);
	*patch = *text == '.' ? strtoul(text + 1, NULL, 10) : 0;
	return true;
}

static struct code_range find_loop(const struct recognition *found, unsigned minor)
{
	GElf_Sym symbol;

	if (find_symbol(found->object, "luaV_execute", &symbol))
		return (struct code_range){ symbol.st_value, symbol.st_size };
	return largest_callee(found, minor == 1 ? "lua_call" : "lua_callk", 3);
}

static bool recognize(struct recognition *found)
{
	struct sp_lua_layout *layout = found->layout;
	unsigned long minor, patch;
	struct code_range loop;

	/* A program that links the library may have a copy of the variable. */
	if (!find_symbol(found->object, "lua_gettop", NULL))
		return false;
	if (!read_version(found->object, &minor, &patch))
		return refuse(found, UNKNOWN_VERSION);
	set_release(found, "5.%lu.%lu", minor, patch);
	if (minor - 1 >= COUNT_OF(versions) || patch < versions[minor - 1].patches.first ||
	    patch > versions[minor - 1].patches.last)
		return refuse(found, UNKNOWN_VERSION);
	*layout = versions[minor - 1].layout;
	/* 5.4.3 added the list of variables to be closed. */
	if (minor == 4 && patch < 3)
		layout->state_error_jump -= sizeof(uint64_t);
	loop = find_loop(found, minor);
	if (loop.size < MIN_LOOP_SIZE)
		return refuse(found, UNKNOWN_LAYOUT);
	add_loop(found, loop.start, loop.size);
	return true;
}

const struct recognizer lua_recognizer = {
	.markers = { "lua_ident" },
	.layout_size = sizeof(struct sp_lua_layout),
	.recognize = recognize,
};
