/* SPDX-License-Identifier: GPL-2.0-or-later */
/* LuaJIT's objects with 64-bit references, as the parts of its walker share them. */
#ifndef SPILE_CORE_INTERPRETERS_LUAJIT_H
#define SPILE_CORE_INTERPRETERS_LUAJIT_H

#include "lua_site.h"
#include "formats/interpreters/luajit.h"

#define SP_LUAJIT_SLOT 8ULL	 /* bytes */
#define SP_LUAJIT_PROTO_SIZE 104 /* its bytecode follows */

enum sp_luajit_type {
	SP_LUAJIT_STRING = 4,
	SP_LUAJIT_THREAD = 6,
	SP_LUAJIT_PROTO,
	SP_LUAJIT_FUNCTION,
	SP_LUAJIT_TRACE,
};

static inline bool sp_luajit_is(struct sp_interp_walk *walk, sp_u64 object,
				enum sp_luajit_type type)
{
	return sp_interp_may_be_pointer(object) &&
	       sp_interp_peek_integer(walk, object + 9, 1) == type;
}

/*
 * A trace does not write the frames of the calls that it has inlined. A snapshot says what it would
 * write if it had to leave for the interpreter there.
 */
struct sp_luajit_snapshot {
	sp_u64 root; /* the base of the frame that the trace runs in; 0 if there is no snapshot */
	sp_u64 entries, instructions;
	sp_u32 entry_count;
};

/* A frame is known by its base, below which lie its function and a link to its caller. */
struct sp_luajit_frame {
	sp_u64 bottom, end; /* of the coroutine's stack; a base at the bottom is no frame */
	sp_u64 base;
	sp_u64 link; /* in place of the one on the stack, unless 0 */
	struct sp_lua_place place;
	struct sp_luajit_snapshot snapshot;
};

static inline bool sp_luajit_may_be_base(const struct sp_luajit_frame *frame, sp_u64 base)
{
	return base > frame->bottom && base <= frame->end && base % SP_LUAJIT_SLOT == 0;
}

/* In luajit_frame.c. */

/* Moves to the frame at a base, with no index. False if it has no function. */
bool sp_luajit_read_frame(struct sp_interp_walk *walk, struct sp_luajit_frame *frame, sp_u64 base);
/* Sets the index. False if the pc, which follows the current instruction, is another function's. */
bool sp_luajit_locate(struct sp_interp_walk *walk, struct sp_lua_place *place, sp_u64 pc);
/* The place of a pc whose function is not known. */
struct sp_lua_place sp_luajit_place_of(struct sp_interp_walk *walk, sp_u64 pc);
/* Moves to the caller. True if that entered the interpreter from C, and so has a C frame. */
bool sp_luajit_follow_link(struct sp_interp_walk *walk, struct sp_luajit_frame *frame);

/* In luajit_trace.c: moves from the running trace's own frame to the innermost that it inlines. */
void sp_luajit_enter_inlined(struct sp_interp_walk *walk, struct sp_luajit_frame *frame,
			     sp_u64 global);

bool sp_luajit_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

#endif
