// SPDX-License-Identifier: GPL-2.0-or-later
/* The function, file and line of a place in LuaJIT's bytecode. */
#include "luajit.h"

#define PROTO_CONSTANTS 32
#define PROTO_CHUNK_NAME 64
#define PROTO_FIRST_LINE 72
#define PROTO_LINE_COUNT 76
#define PROTO_LINES 80
#define PROTO_UPVALUE_NAMES 88
#define PROTO_VARIABLES 96

#define BUILT_IN (~0U)	  /* as a first line */
#define FIRST_NAME_BYTE 7 /* a lower one stands for a hidden variable of a loop, or the end */

enum opcode {
	ISTC = 12,
	ISFC,
	MOV = 18,
	UGET = 45,
	FNEW = 51,
	GGET = 54,
	TGETS = 57,
	CALLM = 65,
	CALLT = 68,
	VARG = 71,
};

static sp_u64 address_of(struct sp_lua_place place)
{
	return place.proto + SP_LUAJIT_PROTO_SIZE + (sp_u64)place.index * SP_LUA_INSTRUCTION;
}

static sp_u32 next_uleb128(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	sp_u32 value = 0;

	for (sp_u32 shift = 0; sp_interp_check(walk, shift < 32); shift += 7) {
		const sp_u8 byte = sp_interp_next_byte(walk, cursor);

		value |= (sp_u32)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			break;
	}
	return value;
}

static void skip_string(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	while (sp_interp_next_byte(walk, cursor))
		continue;
}

/* Each variable has a name, and the range in which it is live. The Nth live one is in slot N. */
static void put_local(struct sp_interp_walk *walk, struct sp_lua_place place, sp_u32 slot)
{
	struct sp_interp_cursor cursor = {
		.address = sp_interp_word(walk, place.proto + PROTO_VARIABLES), .left = ~0ULL
	};
	const sp_u32 mark = sp_interp_mark_reads(walk);
	sp_u32 start = 0;

	while (cursor.address) {
		const sp_u64 name = cursor.address;
		const sp_u8 first = sp_interp_next_byte(walk, &cursor);

		if (!first)
			return;
		if (first >= FIRST_NAME_BYTE)
			skip_string(walk, &cursor);
		start += next_uleb128(walk, &cursor);
		if (start > place.index)
			return;
		if (place.index - start >= next_uleb128(walk, &cursor) || slot--)
			continue;
		if (sp_interp_mark_reads(walk) > SP_INTERP_MAX_WORDS / 4)
			sp_interp_forget_reads(walk, mark);
		if (first >= FIRST_NAME_BYTE)
			sp_interp_copy_string(walk, &walk->function, name);
		return;
	}
}

static void put_upvalue(struct sp_interp_walk *walk, sp_u64 proto, sp_u32 index)
{
	struct sp_interp_cursor cursor = {
		.address = sp_interp_word(walk, proto + PROTO_UPVALUE_NAMES), .left = ~0ULL
	};

	if (!cursor.address)
		return;
	while (index-- && !sp_interp_failed(walk))
		skip_string(walk, &cursor);
	sp_interp_copy_string(walk, &walk->function, cursor.address);
}

static sp_u64 text_of(struct sp_interp_walk *walk, sp_u64 string)
{
	sp_interp_check(walk, sp_luajit_is(walk, string, SP_LUAJIT_STRING));
	return string + SP_LUA_STRING_TEXT;
}

/* Constant objects are numbered downwards. */
static void put_constant(struct sp_interp_walk *walk, sp_u64 proto, sp_u32 index)
{
	const sp_u64 slot =
		sp_interp_word(walk, proto + PROTO_CONSTANTS) - (index + 1) * SP_LUAJIT_SLOT;

	sp_interp_copy_string(walk, &walk->function, text_of(walk, sp_interp_word(walk, slot)));
}

static bool sets_operand_a(sp_u8 opcode)
{
	return opcode == ISTC || opcode == ISFC || (opcode >= MOV && opcode <= UGET) ||
	       (opcode >= FNEW && opcode <= VARG);
}

/* An instruction's bytes are the opcode, A, C and B. The last two together are D. */
static void put_called_name(struct sp_interp_walk *walk, struct sp_lua_place caller)
{
	const sp_u32 call = sp_interp_integer(walk, address_of(caller), 4);
	sp_u32 setter;

	if ((sp_u8)call < CALLM || (sp_u8)call > CALLT)
		return;
	do {
		if (!caller.index-- || sp_interp_failed(walk))
			return;
		setter = sp_interp_peek_integer(walk, address_of(caller), 4);
	} while ((setter ^ call) & 0xff00 || !sets_operand_a(setter));
	setter = sp_interp_integer(walk, address_of(caller), 4);
	if ((sp_u8)setter == MOV)
		put_local(walk, caller, setter >> 16);
	else if ((sp_u8)setter == UGET)
		put_upvalue(walk, caller.proto, setter >> 16);
	else if ((sp_u8)setter == GGET)
		put_constant(walk, caller.proto, setter >> 16);
	else if ((sp_u8)setter == TGETS)
		put_constant(walk, caller.proto, setter >> 16 & 0xff);
}

/* The table leaves out the function's header, which is instruction 0. */
static sp_u32 line_at(struct sp_interp_walk *walk, struct sp_lua_place place, sp_u32 first_line)
{
	const sp_u32 count = sp_interp_integer(walk, place.proto + PROTO_LINE_COUNT, 4);
	const sp_u64 lines = sp_interp_word(walk, place.proto + PROTO_LINES);
	const sp_u64 width = count < 0x100 ? 1 : count < 0x10000 ? 2 : 4;

	if (!lines || place.index == SP_LUA_NO_INDEX)
		return 0;
	if (!place.index)
		return first_line;
	return first_line + sp_interp_integer(walk, lines + (place.index - 1) * width, width);
}

bool sp_luajit_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const struct sp_lua_place place = { site->code, site->position };
	const sp_u32 first_line = sp_interp_integer(walk, place.proto + PROTO_FIRST_LINE, 4);

	if (sp_interp_check(walk, sp_luajit_is(walk, place.proto, SP_LUAJIT_PROTO)) &&
	    first_line == BUILT_IN)
		return false;
	walk->line = line_at(walk, place, first_line);
	if (site->extra)
		put_called_name(walk, sp_lua_caller(site));
	/* Stripped bytecode does not tell a main chunk from a function. */
	if (!walk->function.length && !sp_interp_word(walk, place.proto + PROTO_LINES))
		sp_interp_put(&walk->function, "<function>");
	sp_lua_finish_names(walk,
			    text_of(walk, sp_interp_word(walk, place.proto + PROTO_CHUNK_NAME)),
			    first_line);
	return true;
}
