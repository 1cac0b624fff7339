// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the calls that LuaJIT has inlined into a trace. Only snapshots say where a trace is, and
 * any number of calls and returns may lie between two. So the frames that are certain are those
 * that the snapshots on both sides have, and the innermost one's line is not known.
 */
#include "luajit.h"

#define TRACE_SNAPSHOT_COUNT 10
#define TRACE_INSTRUCTIONS 32
#define TRACE_SNAPSHOTS 48
#define TRACE_ENTRIES 56
#define TRACE_CODE_SIZE 84
#define TRACE_CODE 88

#define SNAPSHOT_SIZE 12
#define SNAPSHOT_CODE_OFFSET 6
#define SNAPSHOT_ENTRY_COUNT 10

/* Where the innermost frame of generated code is in the trace. False if it is elsewhere. */
static bool find_offset(struct sp_interp_walk *walk, sp_u64 trace, sp_u64 *offset)
{
	const struct sp_native_stack *native = &walk->native;

	for (sp_u32 level = 0; level < native->depth; level++) {
		if (native->frames[level].object)
			continue;
		*offset = native->addresses[level] - !sp_interp_is_interrupted(walk, level) -
			  sp_interp_word(walk, trace + TRACE_CODE);
		return *offset < sp_interp_integer(walk, trace + TRACE_CODE_SIZE, 4);
	}
	return false;
}

/* The last snapshot at or before an offset, and the next if there is one. */
static void find_snapshots(struct sp_interp_walk *walk, sp_u64 trace, sp_u64 offset, sp_u64 pair[2])
{
	const sp_u64 all = sp_interp_word(walk, trace + TRACE_SNAPSHOTS);
	const sp_u64 count = sp_interp_integer(walk, trace + TRACE_SNAPSHOT_COUNT, 2);
	sp_u64 low = 0, high = count;

	while (low + 1 < high) {
		const sp_u64 middle = (low + high) / 2;

		if (offset <
		    sp_interp_integer(walk, all + middle * SNAPSHOT_SIZE + SNAPSHOT_CODE_OFFSET, 2))
			high = middle;
		else
			low = middle;
	}
	pair[0] = all + low * SNAPSHOT_SIZE;
	pair[1] = all + (high < count ? high : low) * SNAPSHOT_SIZE;
}

/* Moves from the trace's own frame to the snapshot's innermost. */
static void enter_snapshot(struct sp_interp_walk *walk, struct sp_luajit_frame *frame, sp_u64 trace,
			   sp_u64 address)
{
	struct sp_luajit_snapshot *snapshot = &frame->snapshot;
	sp_u64 top;

	*snapshot = (struct sp_luajit_snapshot){
		.root = frame->base,
		.entries = sp_interp_word(walk, trace + TRACE_ENTRIES) +
			   sp_interp_integer(walk, address, 4) * sizeof(sp_u32),
		.instructions = sp_interp_word(walk, trace + TRACE_INSTRUCTIONS),
		.entry_count = sp_interp_integer(walk, address + SNAPSHOT_ENTRY_COUNT, 1),
	};
	/* After the entries come the next instruction to run, and in the low byte its base. */
	top = sp_interp_word(walk, snapshot->entries + snapshot->entry_count * sizeof(sp_u32));
	frame->base += (top & 0xff) * SP_LUAJIT_SLOT;
	frame->place = sp_luajit_place_of(walk, (top >> 8) + SP_LUA_INSTRUCTION);
}

/* The innermost frame that both have, with the same callers; a base of 0 if there is none. */
static sp_u64 common_base(struct sp_interp_walk *walk, struct sp_luajit_frame *one,
			  struct sp_luajit_frame *other)
{
	sp_u64 common = 0;

	while (!sp_interp_failed(walk)) {
		if (one->base != other->base || one->place.proto != other->place.proto)
			common = 0;
		else if (!common || one->place.index != other->place.index)
			common = one->base;
		if (one->base <= one->snapshot.root && other->base <= one->snapshot.root)
			break;
		if (one->base == other->base)
			sp_luajit_follow_link(walk, one);
		sp_luajit_follow_link(walk, one->base > other->base ? one : other);
	}
	return common;
}

void sp_luajit_enter_inlined(struct sp_interp_walk *walk, struct sp_luajit_frame *frame,
			     sp_u64 global)
{
	const struct sp_luajit_layout *layout = walk->layout;
	const int number = sp_interp_integer(walk, global + layout->vm_state, 4);
	struct sp_luajit_frame before = *frame, after = *frame;
	sp_u64 trace, offset = 0, pair[2], base;

	if (number <= 0)
		return;
	trace = sp_interp_word(walk, sp_interp_word(walk, global + layout->traces) +
					     number * sizeof(sp_u64));
	if (!sp_interp_guessed(walk, sp_luajit_is(walk, trace, SP_LUAJIT_TRACE) &&
					     find_offset(walk, trace, &offset)))
		return;
	find_snapshots(walk, trace, offset, pair);
	enter_snapshot(walk, &before, trace, pair[0]);
	enter_snapshot(walk, &after, trace, pair[1]);
	base = common_base(walk, &before, &after);
	/* A trace that returns or links to another moves its root between two snapshots. */
	if (!sp_interp_guessed(walk, base && after.base == frame->base &&
					     after.place.proto == frame->place.proto))
		return;
	enter_snapshot(walk, frame, trace, pair[0]);
	while (frame->base > base && !sp_interp_failed(walk))
		sp_luajit_follow_link(walk, frame);
	frame->place.index = SP_LUA_NO_INDEX;
}
