// SPDX-License-Identifier: GPL-2.0-or-later
/* The function, file and line of a place in PUC Lua's bytecode. */
#include "lua.h"

#define TYPE_STRING 4
#define ENTRY_SIZE 16 /* of a constant, a local variable, and from 5.2 an upvalue */
#define LOCAL_RANGE 8
#define IS_CONSTANT 0x100 /* in operand C */
/* How far before its last operand a jump can be, in an expression such as (a or b.c)(). */
#define JUMP_REACH 64

/* Only in 5.4. */
#define PROTO_CHECKPOINT_COUNT 40
#define PROTO_CHECKPOINTS 96

struct instruction {
	enum sp_lua_operation operation;
	sp_u32 a, b, c, bx;
	int jump;
};

static struct instruction decode(const struct sp_lua_layout *layout, sp_u32 bits)
{
	if (layout->minor >= 4)
		return (struct instruction){ .operation = layout->operations[bits & 0x7f],
					     .a = bits >> 7 & 0xff,
					     .b = bits >> 16 & 0xff,
					     .c = bits >> 24 | (bits & 0x8000 ? IS_CONSTANT : 0),
					     .jump = (int)(bits >> 7) - 0xffffff };
	return (struct instruction){ .operation = layout->operations[bits & 0x3f],
				     .a = bits >> 6 & 0xff,
				     .b = bits >> 23,
				     .c = bits >> 14 & 0x1ff,
				     .bx = bits >> 14,
				     .jump = (int)(bits >> 14) - 0x1ffff };
}

/* The cache keeps only the instructions that a name comes from, not those that a search passes. */
static struct instruction peek_instruction(struct sp_interp_walk *walk, sp_u64 code, sp_u64 index)
{
	return decode(walk->layout,
		      sp_interp_peek_integer(walk, code + index * SP_LUA_INSTRUCTION, 4));
}

static struct instruction read_instruction(struct sp_interp_walk *walk, sp_u64 code, sp_u64 index)
{
	return decode(walk->layout, sp_interp_integer(walk, code + index * SP_LUA_INSTRUCTION, 4));
}

static void put_name(struct sp_interp_walk *walk, sp_u64 string)
{
	if (string && sp_interp_check(walk, (sp_interp_peek(walk, string + SP_LUA_OBJECT_TYPE) &
					     0xf) == TYPE_STRING))
		sp_interp_copy_string(walk, &walk->function, string + SP_LUA_STRING_TEXT);
}

static void put_constant(struct sp_interp_walk *walk, sp_u64 proto, sp_u64 index)
{
	const struct sp_lua_layout *layout = walk->layout;
	const sp_u64 value = sp_interp_word(walk, proto + layout->constants) + index * ENTRY_SIZE;

	if ((sp_interp_word(walk, value + SP_LUA_VALUE_TYPE) & 0xf) == TYPE_STRING)
		put_name(walk, sp_interp_word(walk, value));
}

static void put_upvalue(struct sp_interp_walk *walk, sp_u64 proto, sp_u64 index)
{
	const struct sp_lua_layout *layout = walk->layout;
	const sp_u64 size = layout->minor == 1 ? sizeof(sp_u64) : ENTRY_SIZE;

	if (index < sp_interp_integer(walk, proto + layout->upvalue_count, 4))
		put_name(walk, sp_interp_word(walk, sp_interp_word(walk, proto + layout->upvalues) +
							    index * size));
}

/* The Nth variable that is live at an instruction is in register N. */
static void put_local(struct sp_interp_walk *walk, struct sp_lua_place place, sp_u32 number)
{
	const struct sp_lua_layout *layout = walk->layout;
	sp_u32 left = sp_interp_integer(walk, place.proto + layout->local_count, 4);
	sp_u64 local = sp_interp_word(walk, place.proto + layout->locals);

	for (; left && !sp_interp_failed(walk); left--, local += ENTRY_SIZE) {
		const sp_u64 range = sp_interp_peek(walk, local + LOCAL_RANGE);

		if ((sp_u32)range > place.index)
			return;
		if (place.index < range >> 32 && !number--) {
			sp_interp_word(walk, local + LOCAL_RANGE);
			put_name(walk, sp_interp_word(walk, local));
			return;
		}
	}
}

/* In 5.1, a closure's upvalues follow it in the guise of instructions that set register 0. */
static bool describes_upvalue(struct sp_interp_walk *walk, sp_u64 code, sp_u32 index)
{
	struct instruction instruction = peek_instruction(walk, code, index);
	const sp_u32 last = index;

	while (index && !instruction.a && !sp_interp_failed(walk) &&
	       (instruction.operation == SP_LUA_MOVE || instruction.operation == SP_LUA_UPVALUE))
		instruction = peek_instruction(walk, code, --index);
	return index != last && instruction.operation == SP_LUA_CLOSURE;
}

/* Moves *index back to the instruction that set a register. False if a jump may have passed it. */
static bool find_setter(struct sp_interp_walk *walk, sp_u64 code, sp_u32 *index, sp_u32 target)
{
	const struct sp_lua_layout *layout = walk->layout;
	const sp_u32 call = *index;
	struct instruction instruction;

	do {
		if (!*index || sp_interp_failed(walk))
			return false;
		instruction = peek_instruction(walk, code, --*index);
	} while (instruction.a != target || instruction.operation == SP_LUA_NO_TARGET ||
		 instruction.operation == SP_LUA_JUMP ||
		 (layout->minor == 1 && describes_upvalue(walk, code, *index)));
	for (sp_u32 at = *index; at && *index - at < JUMP_REACH; at--) {
		const struct instruction earlier = peek_instruction(walk, code, at - 1);
		const sp_long destination = (sp_long)at + earlier.jump;

		if (earlier.operation == SP_LUA_JUMP && destination > *index && destination <= call)
			return false;
	}
	return true;
}

static void put_called_name(struct sp_interp_walk *walk, struct sp_lua_place caller)
{
	const struct sp_lua_layout *layout = walk->layout;
	const sp_u64 code = sp_interp_word(walk, caller.proto + layout->code);
	struct instruction instruction = read_instruction(walk, code, caller.index);

	if (instruction.operation != SP_LUA_CALL ||
	    !find_setter(walk, code, &caller.index, instruction.a))
		return;
	instruction = read_instruction(walk, code, caller.index);
	if (instruction.operation == SP_LUA_MOVE)
		put_local(walk, caller, instruction.b);
	else if (instruction.operation == SP_LUA_UPVALUE)
		put_upvalue(walk, caller.proto, instruction.b);
	else if (instruction.operation == SP_LUA_GLOBAL)
		put_constant(walk, caller.proto, instruction.bx);
	else if (instruction.operation == SP_LUA_FIELD ||
		 (instruction.operation == SP_LUA_INDEX && instruction.c & IS_CONSTANT))
		put_constant(walk, caller.proto, instruction.c & ~IS_CONSTANT);
}

/* 5.4 has a signed step for each instruction, from the last checkpoint of (index, line). */
static sp_u32 line_by_steps(struct sp_interp_walk *walk, struct sp_lua_place place, sp_u64 steps,
			    sp_u32 line)
{
	const sp_u64 checkpoints = sp_interp_word(walk, place.proto + PROTO_CHECKPOINTS);
	sp_u64 low = 0, high = sp_interp_integer(walk, place.proto + PROTO_CHECKPOINT_COUNT, 4);
	struct sp_interp_cursor cursor = { .address = steps, .left = place.index + 1ULL };

	while (low < high) {
		const sp_u64 middle = (low + high) / 2;
		const sp_u64 checkpoint =
			sp_interp_word(walk, checkpoints + middle * sizeof(sp_u64));

		if ((sp_u32)checkpoint > place.index) {
			high = middle;
			continue;
		}
		low = middle + 1;
		line = checkpoint >> 32;
		cursor.address = steps + (sp_u32)checkpoint + 1;
		cursor.left = place.index - (sp_u32)checkpoint;
	}
	while (cursor.left && !sp_interp_failed(walk))
		line += (signed char)sp_interp_next_byte(walk, &cursor);
	return line;
}

bool sp_lua_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const struct sp_lua_layout *layout = walk->layout;
	const struct sp_lua_place place = { site->code, site->position };
	const sp_u32 first_line = sp_interp_integer(walk, place.proto + layout->first_line, 4);
	const sp_u64 lines = sp_interp_word(walk, place.proto + layout->lines);
	const sp_u64 source = sp_interp_word(walk, place.proto + layout->source);

	sp_interp_check(walk, sp_interp_peek_integer(walk, place.proto + SP_LUA_OBJECT_TYPE, 1) ==
				      layout->proto_type);
	if (lines && layout->minor >= 4)
		walk->line = line_by_steps(walk, place, lines, first_line);
	else if (lines)
		walk->line = sp_interp_integer(walk, lines + place.index * 4ULL, 4);
	if (site->extra)
		put_called_name(walk, sp_lua_caller(site));
	sp_lua_finish_names(walk, source ? source + SP_LUA_STRING_TEXT : 0, first_line);
	return true;
}
