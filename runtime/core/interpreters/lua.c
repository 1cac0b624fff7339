// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of PUC Lua's frames. No variable names the running coroutine, so each loop frame's
 * lua_State is found in its registers.
 */
#include "lua.h"
#include "calls.h"

#define TYPE_MASK 0x3f /* with the variant, without the collector's bit */
#define TYPE_LUA_FUNCTION 6
#define TYPE_THREAD 8
#define NOT_A_STATE (~0ULL)

/* Only in 5.1. */
#define CALL_SIZE 40
#define STATE_PC 48
#define STATE_FIRST_CALL 80
#define CLOSURE_IS_C 10

/* A coroutine, from the next frame that is yet to be added. */
struct coroutine {
	sp_u64 state;
	sp_u64 call; /* the CallInfo; 0 after the last */
	sp_u64 fields[SP_LUA_CALL_FIELDS];
	struct sp_lua_place place;
};

/* Several are unfinished at once if C code in one calls back into another that resumed it. */
#define MAX_COROUTINES 16

struct scratch {
	struct coroutine coroutines[MAX_COROUTINES];
	sp_u64 registers[SP_INTERP_MAX_PRESERVED];
};

_Static_assert(sizeof(struct scratch) <= SP_INTERP_SCRATCH_SIZE, "it lies in the scratch area");

/* The record of the state's nearest protected call outside a native frame, or 0. */
static sp_u64 protected_call_beyond(struct sp_interp_walk *walk, sp_u64 state, sp_u32 level)
{
	const struct sp_lua_layout *layout = walk->layout;
	const struct sp_native_stack *native = &walk->native;
	sp_u64 record = sp_interp_word(walk, state + layout->state_error_jump);

	/* Each starts with a link to the one before. */
	while (record >= native->stack_pointers[native->first] &&
	       record < native->stack_pointers[level] && !sp_interp_failed(walk))
		record = sp_interp_word(walk, record);
	if (record < native->stack_pointers[level] ||
	    (native->is_complete && sp_interp_level_of(walk, record) == native->depth))
		return 0;
	return record;
}

/* Lower for a value that is more likely the state of this loop frame; NOT_A_STATE if it is not. */
static sp_u64 rank_of(struct sp_interp_walk *walk, sp_u64 state, sp_u32 level)
{
	const struct sp_lua_layout *layout = walk->layout;
	sp_u64 rank, function;

	if (!sp_interp_guessed(walk, sp_interp_integer(walk, state + SP_LUA_OBJECT_TYPE, 1) ==
					     TYPE_THREAD))
		return NOT_A_STATE;
	function = sp_interp_word(walk, sp_interp_word(walk, state + layout->state_call) +
						layout->call[SP_LUA_CALL_FUNCTION]);
	rank = protected_call_beyond(walk, state, level);
	/* Without one, it may still run unprotected, unless it has yielded or failed. */
	if (!rank)
		rank = NOT_A_STATE - !sp_interp_integer(walk, state + layout->state_status, 1);
	return sp_interp_guessed(walk, sp_interp_may_be_pointer(function)) ? rank : NOT_A_STATE;
}

/*
 * A register may also hold a coroutine that resumed this one, but its protected call is further
 * out. The caller's registers cover a loop that has spilled its own.
 */
static sp_u64 find_state(struct sp_interp_walk *walk, sp_u32 loop)
{
	sp_u64 *values = ((struct scratch *)walk->scratch)->registers;
	sp_u64 best = 0, lowest = NOT_A_STATE;

	for (sp_u32 level = loop; level < loop + 2 && level < walk->native.depth; level++) {
		for (sp_u32 i = sp_interp_saved_pointers(walk, level, values); i--;) {
			const sp_u64 rank =
				values[i] == best ? lowest : rank_of(walk, values[i], loop);

			if (rank < lowest) {
				lowest = rank;
				best = values[i];
			}
		}
	}
	return best;
}

static sp_u64 proto_at(struct sp_interp_walk *walk, sp_u64 slot)
{
	const struct sp_lua_layout *layout = walk->layout;
	sp_u64 closure;

	if ((sp_interp_word(walk, slot + SP_LUA_VALUE_TYPE) & TYPE_MASK) != TYPE_LUA_FUNCTION)
		return 0;
	closure = sp_interp_word(walk, slot);
	if (layout->minor == 1 && sp_interp_integer(walk, closure + CLOSURE_IS_C, 1))
		return 0;
	return sp_interp_word(walk, closure + layout->closure_proto);
}

/* False if the pc, which follows the current instruction, is not in the place's function. */
static bool locate(struct sp_interp_walk *walk, struct sp_lua_place *place, sp_u64 pc)
{
	const struct sp_lua_layout *layout = walk->layout;

	return sp_lua_locate(place, pc - sp_interp_word(walk, place->proto + layout->code),
			     sp_interp_integer(walk, place->proto + layout->code_count, 4));
}

static void read_call(struct sp_interp_walk *walk, struct coroutine *coroutine, sp_u64 call)
{
	const struct sp_lua_layout *layout = walk->layout;

	coroutine->call = call;
	coroutine->place = SP_LUA_NOWHERE;
	if (!call)
		return;
	sp_interp_fields(walk, call, layout->call, SP_LUA_CALL_FIELDS, coroutine->fields);
	coroutine->place.proto = proto_at(walk, coroutine->fields[SP_LUA_CALL_FUNCTION]);
}

/* 5.1 and 5.4 keep the pc in a register, and save it only before what may call or fail. */
static void take_pc_from_register(struct sp_interp_walk *walk, struct sp_lua_place *saved,
				  sp_u32 level)
{
	sp_u64 *values = ((struct scratch *)walk->scratch)->registers;
	struct sp_lua_place place = *saved;
	sp_u32 index = saved->index;

	for (sp_u32 i = sp_interp_saved_pointers(walk, level, values); i--;) {
		/* Index 0 may be a mere pointer to the code. */
		if (!locate(walk, &place, values[i]) || !place.index)
			continue;
		if (place.index == saved->index)
			return;
		index = place.index;
	}
	saved->index = index;
}

/* The innermost frame is left out while it is being entered, or overwritten by its results. */
static void start_coroutine(struct sp_interp_walk *walk, struct coroutine *coroutine, sp_u64 state,
			    sp_u32 level)
{
	const struct sp_lua_layout *layout = walk->layout;
	sp_u64 pc;

	coroutine->state = state;
	read_call(walk, coroutine, sp_interp_word(walk, state + layout->state_call));
	pc = layout->minor == 1 ? sp_interp_word(walk, state + STATE_PC)
				: coroutine->fields[SP_LUA_CALL_PC];
	if (!coroutine->place.proto || !locate(walk, &coroutine->place, pc))
		coroutine->place = SP_LUA_NOWHERE;
	else if (layout->minor == 1 || layout->minor == 4)
		take_pc_from_register(walk, &coroutine->place, level);
}

/* Before 5.3, whether the current frame's instruction calls the function in this slot. */
static bool calls_slot(struct sp_interp_walk *walk, const struct coroutine *coroutine, sp_u64 slot)
{
	const struct sp_lua_layout *layout = walk->layout;
	const sp_u32 instruction =
		sp_interp_integer(walk, coroutine->fields[SP_LUA_CALL_PC] - SP_LUA_INSTRUCTION, 4);

	return layout->operations[instruction & 0x3f] == SP_LUA_CALL &&
	       slot == sp_interp_word(walk, coroutine->call + layout->call_base) +
			       (instruction >> 6 & 0xff) * SP_LUA_VALUE_SIZE;
}

/* Adds a frame and moves to its caller. True if C called it, and so started a call of the loop. */
static bool add_frame(struct sp_interp_walk *walk, struct coroutine *coroutine)
{
	const struct sp_lua_layout *layout = walk->layout;
	const struct sp_lua_place place = coroutine->place;
	const sp_u64 slot = coroutine->fields[SP_LUA_CALL_FUNCTION];
	const sp_u32 status = coroutine->fields[SP_LUA_CALL_STATUS];
	sp_u64 previous = coroutine->fields[SP_LUA_CALL_PREVIOUS];
	bool is_fresh, is_tail = status & layout->tail_flag;

	if (layout->minor == 1) {
		is_tail = status;
		previous =
			coroutine->call > sp_interp_word(walk, coroutine->state + STATE_FIRST_CALL)
				? coroutine->call - CALL_SIZE
				: 0;
	}
	read_call(walk, coroutine, previous);
	if (coroutine->place.proto)
		sp_interp_check(walk,
				locate(walk, &coroutine->place, coroutine->fields[SP_LUA_CALL_PC]));
	if (!place.proto)
		return false;
	is_fresh = !coroutine->place.proto || status & layout->fresh_flag ||
		   (!layout->fresh_flag && !calls_slot(walk, coroutine, slot));
	sp_lua_add(walk, place, is_fresh || is_tail ? SP_LUA_NOWHERE : coroutine->place);
	return is_fresh;
}

/* Its entry if it is unfinished, or else a new one. NULL on failure. */
static struct coroutine *enter_coroutine(struct sp_interp_walk *walk, sp_u64 state, sp_u32 level)
{
	struct coroutine *all = ((struct scratch *)walk->scratch)->coroutines, *unused = NULL;

	for (struct coroutine *coroutine = all; coroutine < all + MAX_COROUTINES; coroutine++) {
		if (coroutine->state == state)
			return coroutine;
		if (!unused && !coroutine->call)
			unused = coroutine;
	}
	if (!sp_interp_check(walk, unused))
		return NULL;
	start_coroutine(walk, unused, state, level);
	return unused;
}

/* Adds frames until so many were called from C, or all are added. Returns how many were. */
static sp_u32 add_calls(struct sp_interp_walk *walk, struct coroutine *coroutine, sp_u32 limit)
{
	sp_u32 count = 0;

	while (coroutine && coroutine->call && count < limit && !sp_interp_failed(walk))
		count += add_frame(walk, coroutine);
	return count;
}

/* Whether no loop frame further out is this state's. After a yield, one stands for all it had. */
static bool is_last_call(struct sp_interp_walk *walk, sp_u64 state, sp_u64 next_state,
			 sp_u32 next_level)
{
	if (next_level == walk->native.depth)
		return walk->native.is_complete;
	return state && next_state != state && !protected_call_beyond(walk, state, next_level);
}

/*
 * Adds and places the frames for the loop frames from `level` on, of which the first takes so many
 * calls from C. As in calls.h, it returns what the innermost coroutine has too many of.
 */
static enum sp_interp_surplus walk_calls(struct sp_interp_walk *walk, sp_u32 level, sp_u32 limit)
{
	const sp_u32 depth = walk->native.depth;
	const sp_u64 innermost = find_state(walk, level);
	enum sp_interp_surplus surplus = SP_SURPLUS_NONE;
	struct coroutine *coroutine;
	sp_u64 state = innermost;
	bool is_starting;

	memset(walk->scratch, 0, sizeof(struct scratch));
	coroutine = state ? enter_coroutine(walk, state, level) : NULL;
	is_starting = coroutine && !coroutine->place.index;
	for (; level < depth; limit = 1) {
		const sp_u32 next_level = sp_interp_next_loop(walk, level + 1);
		sp_u64 next_state;
		sp_u32 count;

		if (state)
			coroutine = enter_coroutine(walk, state, level);
		else
			sp_interp_add_missing(walk, SP_MISSING_NO_STATE);
		next_state = sp_interp_failed(walk) ? 0 : find_state(walk, next_level);
		count = add_calls(walk, state ? coroutine : NULL,
				  is_last_call(walk, state, next_state, next_level) ? ~0U : limit);
		if (sp_interp_failed(walk))
			return SP_SURPLUS_NONE;
		if (state && state == innermost && (!count || (count > 1 && is_starting)))
			surplus = count ? SP_SURPLUS_MARK : SP_SURPLUS_LOOP;
		sp_interp_place(walk, level);
		level = next_level;
		state = next_state;
	}
	if (!walk->native.is_complete)
		add_calls(walk, coroutine, ~0U);
	return surplus;
}

static void walk_lua(struct sp_interp_walk *walk)
{
	const sp_u32 level = sp_interp_next_loop(walk, 0);
	const enum sp_interp_surplus surplus = walk_calls(walk, level, 1);

	if (sp_interp_failed(walk))
		return;
	if (surplus == SP_SURPLUS_MARK) {
		sp_interp_start_over(walk);
		walk_calls(walk, level, 2);
	} else if (surplus == SP_SURPLUS_LOOP && walk->next_level > level + 1) {
		sp_interp_start_over(walk);
		sp_interp_place(walk, level);
		walk_calls(walk, sp_interp_next_loop(walk, level + 1), 1);
	}
}

const struct sp_interp_walker sp_lua_walker = {
	.layout_size = sizeof(struct sp_lua_layout),
	.walk = walk_lua,
	.describe = sp_lua_describe,
};
