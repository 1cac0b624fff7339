// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of LuaJIT's frames on x86-64. Each call of the interpreter has a C frame, which names
 * its coroutine and ties that one's frames to the native stack.
 */
#include "luajit.h"

#define STATE_GLOBAL 16
#define STATE_BASE 32
#define STATE_STACK_END 48
#define STATE_STACK 56
#define STATE_C_FRAME 80

#define C_FRAME_FLAGS 3ULL
#define C_FRAME_RESULTS 8 /* negative if it runs no Lua frame */
#define C_FRAME_STATE 16
#define C_FRAME_PC 24
#define C_FRAME_PREVIOUS 32
#define C_FRAME_SIZE 80
#define MAX_TRACE_STACK 0x10000 /* what a trace and its helpers may push below a C frame */

/* A coroutine, from the next frame that is yet to be added. */
struct coroutine {
	sp_u64 c_frame; /* 0 after the last */
	struct sp_luajit_frame frame;
};

/* Several are unfinished at once if C code in one calls back into another that resumed it. */
#define MAX_COROUTINES (SP_INTERP_SCRATCH_SIZE / sizeof(struct coroutine))

static sp_u64 c_frame_of(struct sp_interp_walk *walk, sp_u64 state)
{
	return sp_luajit_is(walk, state, SP_LUAJIT_THREAD)
		       ? sp_interp_word(walk, state + STATE_C_FRAME) & ~C_FRAME_FLAGS
		       : 0;
}

/* The coroutine that runs in a global state, if its C frame is a little above `sp`; else 0. */
static sp_u64 running_state(struct sp_interp_walk *walk, sp_u64 global, sp_u64 sp)
{
	const struct sp_luajit_layout *layout = walk->layout;
	sp_u64 state, c_frame;

	if (!sp_interp_may_be_pointer(global))
		return 0;
	state = sp_interp_word(walk, global + layout->jit_base - sizeof(sp_u64));
	c_frame = c_frame_of(walk, state);
	return sp_interp_guessed(walk,
				 c_frame - sp < MAX_TRACE_STACK &&
					 sp_interp_word(walk, state + STATE_GLOBAL) == global &&
					 sp_interp_word(walk, c_frame + C_FRAME_STATE) == state)
		       ? state
		       : 0;
}

/* The coroutine whose innermost C frame this is, or 0. */
static sp_u64 state_at(struct sp_interp_walk *walk, sp_u64 c_frame)
{
	const sp_u64 state = sp_interp_word(walk, c_frame + C_FRAME_STATE);

	return sp_interp_guessed(walk, c_frame_of(walk, state) == c_frame) ? state : 0;
}

static sp_u64 register_at(struct sp_interp_walk *walk, sp_u32 level, sp_u32 number)
{
	sp_u64 value;

	return sp_interp_register(walk, level, number, &value) ? value : 0;
}

/* The interpreter and its traces keep r14 in the dispatch table. */
static sp_u64 global_at(struct sp_interp_walk *walk, sp_u32 level)
{
	const struct sp_luajit_layout *layout = walk->layout;

	return register_at(walk, level, SP_X86_64_R14) - layout->dispatch;
}

static bool start_in_trace(struct sp_interp_walk *walk, struct sp_luajit_frame *frame,
			   sp_u64 global)
{
	const struct sp_luajit_layout *layout = walk->layout;
	const sp_u64 root = sp_interp_word(walk, global + layout->jit_base);

	if (!sp_luajit_may_be_base(frame, root))
		return false;
	if (sp_interp_guessed(walk, sp_luajit_read_frame(walk, frame, root)))
		sp_luajit_enter_inlined(walk, frame, global);
	return true;
}

static bool has_caller(struct sp_interp_walk *walk, struct sp_luajit_frame frame)
{
	sp_luajit_follow_link(walk, &frame);
	return sp_interp_guessed(walk, true);
}

/* Whether the interpreter may be at this base and pc. If so, it moves the frame there. */
static bool start_at(struct sp_interp_walk *walk, struct sp_luajit_frame *frame, sp_u64 base,
		     sp_u64 pc)
{
	const bool has_function = sp_interp_guessed(walk, sp_luajit_read_frame(walk, frame, base));

	if (!sp_luajit_may_be_base(frame, base))
		return false;
	if (sp_interp_guessed(walk, sp_luajit_locate(walk, &frame->place, pc)))
		return has_caller(walk, *frame);
	/* In a call or a return the pc is the link, and the frame itself may be incomplete. */
	frame->place = SP_LUA_NOWHERE;
	frame->link = pc;
	/* On entry from C, a link that is a distance is ready before the base has moved. */
	if (pc && (!has_function || sp_interp_may_be_pointer(pc)) && has_caller(walk, *frame))
		return true;
	frame->link = 0;
	return has_function && has_caller(walk, *frame);
}

/*
 * The interpreter has the pc in rbx, and the base in rdx. Across a call it moves the base to rbp,
 * or saves it in the state.
 */
static void start_in_interpreter(struct sp_interp_walk *walk, struct sp_luajit_frame *frame,
				 sp_u64 state, sp_u32 level)
{
	const sp_u64 pc = register_at(walk, level, SP_X86_64_BX);

	if (start_at(walk, frame, register_at(walk, level, SP_X86_64_DX), pc) ||
	    start_at(walk, frame, register_at(walk, level, SP_X86_64_BP), pc))
		return;
	sp_luajit_read_frame(walk, frame, sp_interp_word(walk, state + STATE_BASE));
	sp_luajit_locate(walk, &frame->place, pc);
}

static bool runs_lua(struct sp_interp_walk *walk, sp_u64 c_frame)
{
	return (int)sp_interp_integer(walk, c_frame + C_FRAME_RESULTS, 4) >= 0;
}

static sp_u64 previous_c_frame(struct sp_interp_walk *walk, sp_u64 c_frame)
{
	return sp_interp_word(walk, c_frame + C_FRAME_PREVIOUS) & ~C_FRAME_FLAGS;
}

/* The first C frame from this one on that runs Lua frames, or else the last. */
static sp_u64 skip_c_frames(struct sp_interp_walk *walk, sp_u64 c_frame)
{
	while (c_frame && !runs_lua(walk, c_frame) && previous_c_frame(walk, c_frame))
		c_frame = previous_c_frame(walk, c_frame);
	return c_frame;
}

/* Only the innermost coroutine has a `level`, whose registers say where it is. */
static void start_coroutine(struct sp_interp_walk *walk, struct coroutine *coroutine, sp_u64 state,
			    sp_u32 level)
{
	const sp_u64 global = sp_interp_word(walk, state + STATE_GLOBAL);

	*coroutine = (struct coroutine){
		.c_frame = skip_c_frames(walk, c_frame_of(walk, state)),
		.frame.bottom = sp_interp_word(walk, state + STATE_STACK) + 2 * SP_LUAJIT_SLOT,
		.frame.end = sp_interp_word(walk, state + STATE_STACK_END),
	};
	if (sp_interp_failed(walk))
		return;
	sp_interp_set_hint(walk, global);
	if (!start_in_trace(walk, &coroutine->frame, global))
		start_in_interpreter(walk, &coroutine->frame, state, level);
}

/* Adds and places the frames that the coroutine's next C frame runs. False on failure. */
static bool walk_c_frame(struct sp_interp_walk *walk, struct coroutine *coroutine)
{
	struct sp_luajit_frame *frame = &coroutine->frame;
	bool is_called_from_c = false;

	while (frame->base > frame->bottom && !is_called_from_c && !sp_interp_failed(walk)) {
		const struct sp_lua_place place = frame->place;

		is_called_from_c = sp_luajit_follow_link(walk, frame);
		sp_lua_add(walk, place, is_called_from_c ? SP_LUA_NOWHERE : frame->place);
	}
	if (sp_interp_failed(walk))
		return false;
	sp_interp_place(walk, sp_interp_level_of(walk, coroutine->c_frame));
	coroutine->c_frame = skip_c_frames(walk, previous_c_frame(walk, coroutine->c_frame));
	/* A hook, a finalizer or an error handler has no link to its caller's instruction. */
	if (coroutine->c_frame && frame->place.proto)
		sp_luajit_locate(walk, &frame->place,
				 sp_interp_word(walk, coroutine->c_frame + C_FRAME_PC));
	return !sp_interp_failed(walk);
}

/*
 * The interpreter's unwind table is wrong in its subroutines and on the way out of a trace, so the
 * native stack may end there. The global state still knows the coroutine.
 */
static sp_u64 find_innermost(struct sp_interp_walk *walk, sp_u32 level)
{
	const sp_u64 sp = walk->native.stack_pointers[level], state = state_at(walk, sp);

	if (state || walk->native.is_complete)
		return state;
	return running_state(walk, global_at(walk, level), sp)
		       ?: running_state(walk, sp_interp_hint(walk), sp);
}

/*
 * Goes outwards from the coroutine that starts the scratch area. False if that has a C frame for
 * which no frames are left.
 */
static bool walk_coroutines(struct sp_interp_walk *walk)
{
	struct coroutine *const first = (struct coroutine *)walk->scratch, *coroutine = first;
	const sp_u32 depth = walk->native.depth;
	bool is_innermost = true, has_enough = true;

	for (sp_u64 last = coroutine->c_frame; walk_c_frame(walk, coroutine);
	     last = coroutine->c_frame) {
		/* coroutine.resume() calls the interpreter from the interpreter. */
		const sp_u32 level = sp_interp_next_loop(walk, walk->next_level);
		const sp_u64 state =
			state_at(walk, level < depth ? walk->native.stack_pointers[level]
						     : last + C_FRAME_SIZE);

		if (is_innermost && coroutine->c_frame &&
		    coroutine->frame.base <= coroutine->frame.bottom)
			has_enough = false;
		if (state) {
			if (coroutine->c_frame &&
			    !sp_interp_check(walk, ++coroutine < first + MAX_COROUTINES))
				break;
			start_coroutine(walk, coroutine, state, depth);
			is_innermost = false;
		} else if (!coroutine->c_frame) {
			if (coroutine == first)
				break;
			coroutine--;
		}
	}
	return has_enough;
}

static void walk_luajit(struct sp_interp_walk *walk)
{
	struct coroutine *const first = (struct coroutine *)walk->scratch;
	const sp_u32 depth = walk->native.depth;
	sp_u32 level = sp_interp_next_loop(walk, 0);
	sp_u64 state = 0;

	/* The interpreter may be in its prologue or epilogue, or an error may be unwinding it. */
	while (level < depth && !sp_interp_failed(walk) && !(state = find_innermost(walk, level))) {
		if (!sp_interp_is_interrupted(walk, level)) {
			sp_interp_add_missing(walk, SP_MISSING_NO_STATE);
			sp_interp_place(walk, level);
		}
		level = sp_interp_next_loop(walk, level + 1);
	}
	if (!state)
		return;
	start_coroutine(walk, first, state, level);
	if (walk_coroutines(walk) || sp_interp_failed(walk) ||
	    !sp_interp_is_interrupted(walk, level))
		return;
	/* A C frame is linked before the frame that it runs, and outlasts it. */
	sp_interp_start_over(walk);
	start_coroutine(walk, first, state, level);
	first->c_frame = skip_c_frames(walk, previous_c_frame(walk, first->c_frame));
	walk_coroutines(walk);
}

/* A trace runs on the interpreter's C frame. */
static bool unwind_trace(struct sp_interp_walk *walk, struct sp_interp_step *step)
{
	const struct sp_luajit_layout *layout = walk->layout;
	const sp_u64 global = global_at(walk, SP_INTERP_THIS_FRAME);
	const sp_u64 state = running_state(walk, global, step->sp);

	if (!state || !sp_interp_word(walk, global + layout->jit_base))
		return false;
	step->sp = c_frame_of(walk, state);
	step->pc = layout->in_loop + walk->instance->bias;
	return true;
}

const struct sp_interp_walker sp_luajit_walker = {
	.layout_size = sizeof(struct sp_luajit_layout),
	.walk = walk_luajit,
	.describe = sp_luajit_describe,
	.unwind = unwind_trace,
};
