// SPDX-License-Identifier: GPL-2.0-or-later
/* Ties script frames to the native frames that run them. */
#include "walker.h"

void sp_interp_add_missing(struct sp_interp_walk *walk, enum sp_missing_cause cause)
{
	if (walk->frame_count >= walk->capacity) {
		sp_interp_fail(walk, SP_MISSING_TOO_DEEP);
		return;
	}
	walk->frames[walk->frame_count++] = sp_interp_marker(walk, cause);
}

static sp_u32 last_level(const struct sp_interp_walk *walk)
{
	return walk->next_level ? walk->next_level - 1 : 0;
}

void sp_interp_place_some(struct sp_interp_walk *walk, sp_u32 count, sp_u32 level)
{
	/* The merge relies on the order, whatever a walker asks for. */
	if (level < last_level(walk))
		level = last_level(walk);
	if (level > walk->native.depth)
		level = walk->native.depth;
	if (count > sp_interp_pending(walk))
		count = sp_interp_pending(walk);
	walk->placed_count += count;
	walk->next_level = level + 1;
	if (count) {
		walk->frames[walk->placed_count - 1].level = level;
		walk->frames[walk->placed_count - 1].count = count;
	}
}

bool sp_interp_end_frame(struct sp_interp_walk *walk, sp_u32 level)
{
	const enum sp_missing_cause cause = walk->failure;

	if (cause == SP_MISSING_UNREADABLE || cause == SP_MISSING_INVALID) {
		sp_interp_recover(walk);
		sp_interp_add_missing(walk, cause);
	}
	sp_interp_place(walk, level);
	return !walk->failure;
}

sp_u32 sp_interp_level_of(const struct sp_interp_walk *walk, sp_u64 stack_address)
{
	const struct sp_native_stack *native = &walk->native;
	sp_u32 level = last_level(walk) > native->first ? last_level(walk) : native->first;

	/* The sp of a signal's frame is on another stack than its caller's, if there are two. */
	for (; level < native->depth; level++)
		if (stack_address < native->stack_pointers[level + 1] &&
		    stack_address >= native->stack_pointers[level] &&
		    !(native->frames[level].flags & SP_FRAME_SIGNAL))
			return level;
	return native->depth;
}

static inline bool is_in_part(struct sp_interpreter_loop part, sp_u32 offset)
{
	return offset - part.offset < part.size;
}

static bool is_in_further_part(const struct sp_interpreter_table *table, sp_u32 offset)
{
	for (sp_u32 i = 2; i < SP_INTERPRETER_LOOPS; i++)
		if (is_in_part(table->loops[i], offset))
			return true;
	return false;
}

/* Most loops have a hot part and a cold one, so those two are kept in registers. */
sp_u32 sp_interp_next_loop(struct sp_interp_walk *walk, sp_u32 level)
{
	const struct sp_interpreter_table *table = walk->instance->table;
	const struct sp_interpreter_loop first = table->loops[0], second = table->loops[1];
	const struct sp_unwind_frame *frame = walk->native.frames + level;
	const struct sp_unwind_frame *end = walk->native.frames + walk->loops_end;
	const sp_u32 object = walk->instance->object, has_more = table->loops[2].size;

	for (; frame < end; frame++) {
		const sp_u32 offset = frame->offset - 1 + (frame->flags & SP_FRAME_EXACT);

		if (sp_unlikely(is_in_part(first, offset) || is_in_part(second, offset) ||
				(has_more && is_in_further_part(table, offset))) &&
		    frame->object == object)
			return frame - walk->native.frames;
	}
	if (level < walk->loops_end)
		walk->loops_end = level;
	return walk->native.depth;
}
