// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of CPython's frames. It finds the thread's state in the interpreter's own lists, which
 * works without the GIL, with subinterpreters and with any C library.
 */
#include "python.h"

#define OWNED_BY_GENERATOR 1
#define FIRST_SHIM_OWNER 3
#define CODE_TAG_BITS 3ULL
/* pthread_self() is the thread pointer, or on arm64 lies at most this far below it. */
#define MAX_PTHREAD_SIZE 4096

/* Frame objects have no mark on the C stack, so the Nth belongs to the Nth call of the loop. */
static void walk_frame_objects(struct sp_interp_walk *walk, sp_u64 frame)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u32 level = sp_interp_next_loop(walk, walk->next_level), loops = 0;
	sp_u64 fields[SP_PYTHON_FRAME_FIELDS];

	for (; frame; frame = fields[SP_PYTHON_FRAME_PREVIOUS]) {
		sp_interp_fields(walk, frame, layout->frame, SP_PYTHON_FRAME_FLAGS, fields);
		sp_interp_add(walk, &(struct sp_interp_site){
					    .code = fields[SP_PYTHON_FRAME_CODE],
					    .position = (sp_u32)fields[SP_PYTHON_FRAME_POSITION] });
	}
	/* In its prologue and epilogue, the innermost call has no frame linked. */
	if (sp_interp_is_interrupted(walk, level) && !sp_interp_failed(walk)) {
		for (sp_u32 at = level; at < walk->native.depth; loops++)
			at = sp_interp_next_loop(walk, at + 1);
		if (loops > sp_interp_pending(walk))
			level = sp_interp_next_loop(walk, level + 1);
	}
	while (sp_interp_pending(walk)) {
		const sp_u32 next = sp_interp_next_loop(walk, level + 1);

		sp_interp_place_some(walk, 1, level);
		/* Compiled code, such as Cython's under a profiler, links frames of its own. */
		if (next < walk->native.depth || !walk->native.is_complete)
			level = next;
	}
}

/*
 * Adds the frames that one call of the loop runs. It returns the last, which is the shim if there
 * is one, and moves *frame to the next.
 */
static sp_u64 add_frames_of_call(struct sp_interp_walk *walk, sp_u64 *frame)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u32 owner_bit = layout->owner_bit % 64;
	const sp_u64 copy_mask = layout->code_copies ? ~0U : 0;
	const sp_u64 entry_mask =
		layout->frames == SP_PYTHON_ENTRY_FLAGS ? 1ULL << layout->entry_bit % 64 : 0;
	sp_u64 fields[SP_PYTHON_FRAME_FIELDS], last, next = *frame;

	do {
		sp_u64 flags;
		sp_u8 owner;

		last = next;
		sp_interp_fields(walk, last, layout->frame, SP_PYTHON_FRAME_FIELDS, fields);
		next = fields[SP_PYTHON_FRAME_PREVIOUS];
		flags = fields[SP_PYTHON_FRAME_FLAGS];
		owner = flags >> owner_bit;
		if (owner >= FIRST_SHIM_OWNER)
			break;
		sp_interp_add(walk, &(struct sp_interp_site){
					    fields[SP_PYTHON_FRAME_CODE] & ~CODE_TAG_BITS,
					    fields[SP_PYTHON_FRAME_POSITION],
					    (flags & copy_mask) | (owner == OWNED_BY_GENERATOR
									   ? SP_PYTHON_IN_GENERATOR
									   : 0) });
	} while (!(fields[SP_PYTHON_FRAME_FLAGS] & entry_mask) && next);
	*frame = next;
	return last;
}

/*
 * A record that is not on a complete stack belongs to another thread, which has borrowed a state
 * that this one made.
 */
static bool place_at_record(struct sp_interp_walk *walk, sp_u32 level)
{
	if (level == walk->native.depth && walk->native.is_complete) {
		sp_interp_drop_pending(walk);
		return false;
	}
	sp_interp_place(walk, level);
	return true;
}

static void walk_shims(struct sp_interp_walk *walk, sp_u64 frame)
{
	while (frame) {
		const sp_u64 shim = add_frames_of_call(walk, &frame);

		if (sp_interp_failed(walk) ||
		    !place_at_record(walk, sp_interp_level_of(walk, shim)))
			return;
	}
}

static void walk_cframes(struct sp_interp_walk *walk, sp_u64 cframe)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u64 fields[SP_PYTHON_CFRAME_FIELDS];

	sp_interp_fields(walk, cframe, layout->cframe, SP_PYTHON_CFRAME_FIELDS, fields);
	while (fields[SP_PYTHON_CFRAME_PREVIOUS]) {
		const sp_u32 level = sp_interp_level_of(walk, cframe);
		sp_u64 frame = fields[SP_PYTHON_CFRAME_TOP];
		const bool has_frames = frame;

		cframe = fields[SP_PYTHON_CFRAME_PREVIOUS];
		sp_interp_fields(walk, cframe, layout->cframe, SP_PYTHON_CFRAME_FIELDS, fields);
		if (has_frames) {
			add_frames_of_call(walk, &frame);
			sp_interp_check(walk, frame == fields[SP_PYTHON_CFRAME_TOP]);
		}
		/* The loop's prologue links its record before it has filled it in. */
		if (walk->failure && walk->failure != SP_MISSING_TOO_DEEP &&
		    sp_interp_is_interrupted(walk, level)) {
			sp_interp_drop_pending(walk);
			sp_interp_recover(walk);
		}
		if (sp_interp_failed(walk) || !place_at_record(walk, level))
			return;
	}
}

static void walk_state(struct sp_interp_walk *walk, sp_u64 top)
{
	const struct sp_python_layout *layout = walk->layout;

	if (layout->frames == SP_PYTHON_FRAME_OBJECTS)
		walk_frame_objects(walk, top);
	else if (layout->frames == SP_PYTHON_SHIMS)
		walk_shims(walk, top);
	else if (top)
		walk_cframes(walk, top);
}

/* Whether the state is this thread's. */
static bool read_state(struct sp_interp_walk *walk, sp_u64 state,
		       sp_u64 fields[SP_PYTHON_THREAD_FIELDS])
{
	const struct sp_python_layout *layout = walk->layout;

	sp_interp_fields(walk, state, layout->thread, SP_PYTHON_THREAD_FIELDS, fields);
	return walk->thread_pointer - fields[SP_PYTHON_THREAD_ID] < MAX_PTHREAD_SIZE &&
	       !sp_interp_failed(walk);
}

/* The state that the last walk found, if the only interpreter still lists it; else 0. */
static sp_u64 recall_state(struct sp_interp_walk *walk, sp_u64 interpreter,
			   sp_u64 fields[SP_PYTHON_THREAD_FIELDS])
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u64 state = sp_interp_hint(walk);
	sp_u64 link = interpreter + layout->first_thread;

	if (!state || !read_state(walk, state, fields) ||
	    fields[SP_PYTHON_THREAD_INTERPRETER] != interpreter ||
	    sp_interp_word(walk, interpreter + layout->next_interpreter))
		return 0;
	if (fields[SP_PYTHON_THREAD_PREVIOUS])
		link = fields[SP_PYTHON_THREAD_PREVIOUS] + layout->thread[SP_PYTHON_THREAD_NEXT];
	return sp_interp_word(walk, link) == state ? state : 0;
}

static bool is_done(const struct sp_interp_walk *walk)
{
	return sp_interp_failed(walk) ||
	       (walk->next_level &&
		sp_interp_next_loop(walk, walk->next_level) == walk->native.depth);
}

/* A thread has a state for each interpreter that it has entered. Newer ones are listed first. */
static void search_states(struct sp_interp_walk *walk, sp_u64 interpreter, sp_u64 walked)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u64 fields[SP_PYTHON_THREAD_FIELDS];

	for (; interpreter;
	     interpreter = sp_interp_word(walk, interpreter + layout->next_interpreter)) {
		sp_u64 state = sp_interp_word(walk, interpreter + layout->first_thread);

		for (; state; state = fields[SP_PYTHON_THREAD_NEXT]) {
			if (!read_state(walk, state, fields) || state == walked)
				continue;
			walk_state(walk, fields[SP_PYTHON_THREAD_TOP]);
			sp_interp_set_hint(walk, state);
			if (is_done(walk))
				return;
		}
	}
}

static void walk_python(struct sp_interp_walk *walk)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u64 fields[SP_PYTHON_THREAD_FIELDS], interpreter, state;

	if (walk->native.is_complete && sp_interp_next_loop(walk, 0) == walk->native.depth)
		return;
	interpreter = sp_interp_word(walk, sp_interp_symbol(walk, &layout->runtime) +
						   layout->first_interpreter);
	if (!interpreter)
		return;
	state = recall_state(walk, interpreter, fields);
	sp_interp_recover(walk);
	if (state)
		walk_state(walk, fields[SP_PYTHON_THREAD_TOP]);
	if (!is_done(walk))
		search_states(walk, interpreter, state);
}

const struct sp_interp_walker sp_python_walker = {
	.layout_size = sizeof(struct sp_python_layout),
	.walk = walk_python,
	.describe = sp_python_describe,
};
