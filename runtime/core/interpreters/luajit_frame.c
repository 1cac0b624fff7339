// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a frame on LuaJIT's stack or in a snapshot, and finds its caller. */
#include "luajit.h"

#define SLOT SP_LUAJIT_SLOT

#define POINTER_BITS 47
#define FUNCTION_TAG (0x1ffff - SP_LUAJIT_FUNCTION)
#define FUNCTION_ID 10 /* 0 for one in Lua */
#define FUNCTION_CODE 32
#define PROTO_CODE_COUNT 12

/* A link is a return pc, or a distance with a type in its low bits. */
#define LINK_IS_DISTANCE 3
#define LINK_TYPE 7ULL
enum link_type {
	LINK_LUA,
	LINK_C,
	LINK_CONTINUATION,
	LINK_VARARG,
	LINK_PROTECTED_C = 5
};
#define CONTINUATION_CALLBACK 1 /* of the FFI */

/* A snapshot's entry has a slot in its top byte, then flags, then the number of an instruction. */
#define ENTRY_IS_LINK 0x30000
#define ENTRY_IS_UNCHANGED 0x40000

bool sp_luajit_read_frame(struct sp_interp_walk *walk, struct sp_luajit_frame *frame, sp_u64 base)
{
	sp_u64 value, function;

	frame->base = base;
	frame->link = 0;
	frame->place = SP_LUA_NOWHERE;
	if (!sp_luajit_may_be_base(frame, base))
		return false;
	value = sp_interp_word(walk, base - 2 * SLOT);
	function = value & ((1ULL << POINTER_BITS) - 1);
	if (value >> POINTER_BITS != FUNCTION_TAG ||
	    !sp_luajit_is(walk, function, SP_LUAJIT_FUNCTION))
		return false;
	if (!sp_interp_integer(walk, function + FUNCTION_ID, 1))
		frame->place.proto =
			sp_interp_word(walk, function + FUNCTION_CODE) - SP_LUAJIT_PROTO_SIZE;
	return true;
}

bool sp_luajit_locate(struct sp_interp_walk *walk, struct sp_lua_place *place, sp_u64 pc)
{
	return place->proto &&
	       sp_lua_locate(place, pc - place->proto - SP_LUAJIT_PROTO_SIZE,
			     sp_interp_integer(walk, place->proto + PROTO_CODE_COUNT, 4));
}

/* Only a function's first instruction is a header. */
struct sp_lua_place sp_luajit_place_of(struct sp_interp_walk *walk, sp_u64 pc)
{
	for (sp_u32 index = 0; sp_interp_may_be_pointer(pc) && !sp_interp_failed(walk); index++) {
		pc -= SP_LUA_INSTRUCTION;
		if (sp_interp_integer(walk, pc, 1) < SP_LUAJIT_FIRST_HEADER)
			continue;
		if (!sp_luajit_is(walk, pc - SP_LUAJIT_PROTO_SIZE, SP_LUAJIT_PROTO))
			break;
		return (struct sp_lua_place){ pc - SP_LUAJIT_PROTO_SIZE, index };
	}
	return SP_LUA_NOWHERE;
}

static bool is_in_snapshot(const struct sp_luajit_frame *frame, sp_u64 slot)
{
	return frame->snapshot.root && slot >= frame->snapshot.root;
}

static sp_u64 read_link(struct sp_interp_walk *walk, const struct sp_luajit_frame *frame,
			sp_u64 slot)
{
	const struct sp_luajit_snapshot *snapshot = &frame->snapshot;
	const sp_u64 number = (slot - snapshot->root) / SLOT + 2;

	for (sp_u64 i = 0; is_in_snapshot(frame, slot) && i < snapshot->entry_count; i++) {
		const sp_u32 entry =
			sp_interp_integer(walk, snapshot->entries + i * sizeof(entry), 4);

		/* A 64-bit constant follows its instruction. */
		if (entry >> 24 == number && entry & ENTRY_IS_LINK && !(entry & ENTRY_IS_UNCHANGED))
			return sp_interp_word(walk, snapshot->instructions + ((entry & 0xffff) +
									      1) * sizeof(sp_u64));
	}
	return sp_interp_word(walk, slot);
}

/* The call before a return pc has the callee's slot as its operand A. */
static sp_u64 distance_to_caller(struct sp_interp_walk *walk, sp_u64 link)
{
	if (link & LINK_IS_DISTANCE)
		return link & ~LINK_TYPE;
	return (2 + sp_interp_integer(walk, link - SP_LUA_INSTRUCTION + 1, 1)) * SLOT;
}

bool sp_luajit_follow_link(struct sp_interp_walk *walk, struct sp_luajit_frame *frame)
{
	sp_u64 base = frame->base, link = frame->link ?: read_link(walk, frame, base - SLOT),
	       pc = 0;
	enum link_type type;

	/* A function with variable arguments has a second frame, above them. */
	if ((link & LINK_TYPE) == LINK_VARARG) {
		base -= distance_to_caller(walk, link);
		link = read_link(walk, frame, base - SLOT);
	}
	type = link & LINK_IS_DISTANCE ? link & LINK_TYPE : LINK_LUA;
	if (type == LINK_LUA)
		pc = link;
	else if (type == LINK_CONTINUATION && !is_in_snapshot(frame, base - SLOT) &&
		 sp_interp_word(walk, base - 4 * SLOT) == CONTINUATION_CALLBACK)
		type = LINK_C;
	else if (type == LINK_CONTINUATION)
		pc = read_link(walk, frame, base - 3 * SLOT);
	base -= distance_to_caller(walk, link);
	sp_interp_check(walk, base < frame->base && base >= frame->bottom);
	if (is_in_snapshot(frame, base)) {
		frame->base = base;
		frame->place = sp_luajit_place_of(walk, pc);
	} else {
		/* The dummy frame of an error has no function. */
		sp_luajit_read_frame(walk, frame, base);
		sp_interp_check(walk,
				sp_luajit_locate(walk, &frame->place, pc) || type != LINK_LUA);
	}
	return type == LINK_C || type == LINK_PROTECTED_C;
}
