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
	struct sp_placed_frame *frame = walk->frames + walk->placed_count;

	/* The merge relies on the order, whatever a walker asks for. */
	if (level < last_level(walk))
		level = last_level(walk);
	if (level > walk->native.depth)
		level = walk->native.depth;
	if (count > sp_interp_pending(walk))
		count = sp_interp_pending(walk);
	walk->placed_count += count;
	walk->next_level = level + 1;
	while (count--)
		frame++->level = level;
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

static bool is_in_loop(const struct sp_interpreter_table *table,
		       const struct sp_unwind_frame *frame)
{
	const sp_u64 offset = frame->offset - !(frame->flags & SP_FRAME_EXACT);

	for (sp_u32 i = 0; i < SP_INTERPRETER_LOOPS && table->loops[i].size; i++)
		if (offset - table->loops[i].offset < table->loops[i].size)
			return true;
	return false;
}

sp_u32 sp_interp_next_loop(const struct sp_interp_walk *walk, sp_u32 level)
{
	const struct sp_native_stack *native = &walk->native;

	for (; level < native->depth; level++)
		if (native->frames[level].object == walk->instance->object &&
		    is_in_loop(walk->instance->table, &native->frames[level]))
			return level;
	return native->depth;
}
