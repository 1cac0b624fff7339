// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of CPython's frames. It finds the thread's state in the interpreter's own lists, which
 * works without the GIL, with subinterpreters and with any C library.
 */
#include "python.h"

#define FIRST_SHIM_OWNER 3
#define CODE_TAG_BITS 3ULL
/* pthread_self() is the thread pointer, or on arm64 lies at most this far below it. */
#define MAX_PTHREAD_SIZE 4096

#define FRAMES_PER_READ 48

/* Goes along a thread's frames, and reads ahead. */
struct frame_reader {
	sp_u64 next; /* the address of the frame at `ahead` */
	sp_interp_node *ahead, *end;
	sp_interp_node buffer[FRAMES_PER_READ];
};

_Static_assert(sizeof(struct frame_reader) <= SP_INTERP_SCRATCH_SIZE,
	       "it lies in the scratch area");
_Static_assert(SP_PYTHON_FRAME_FIELDS == SP_INTERP_NODE_FIELDS, "a frame is read as a node");

static void seek(struct frame_reader *reader, sp_u64 frame)
{
	if (reader->next != frame)
		reader->ahead = reader->end;
	reader->next = frame;
}

/* False at the end, or on failure. */
static inline bool read_ahead(struct sp_interp_walk *walk, struct frame_reader *reader)
{
	const struct sp_python_layout *layout = walk->layout;

	if (reader->ahead == reader->end) {
		reader->ahead = reader->buffer;
		reader->end = reader->buffer + sp_interp_nodes(walk, reader->next, layout->frame,
							       reader->buffer, FRAMES_PER_READ);
	}
	return reader->ahead < reader->end;
}

/*
 * throw() links each generator that waits in `yield from` or `await`, although no loop runs it. Its
 * frame object has saved the top of its stack, which a running one does only for a tracer.
 */
static inline bool may_be_waiting(const sp_u64 *fields)
{
	return (sp_u32)fields[SP_PYTHON_FRAME_FLAGS] + 1 > 1;
}

/* Moves from a frame object to its caller. */
static bool pass_waiting_frame(struct sp_interp_walk *walk, sp_u64 *frame)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_interp_node fields;

	sp_interp_fields(walk, *frame, layout->frame, SP_PYTHON_FRAME_FIELDS, fields);
	*frame = fields[SP_PYTHON_FRAME_PREVIOUS];
	return may_be_waiting(fields);
}

static sp_u32 count_loops(struct sp_interp_walk *walk, sp_u32 level)
{
	sp_u32 count = 0;

	for (; level < walk->native.depth; count++)
		level = sp_interp_next_loop(walk, level + 1);
	return count;
}

/* Frame objects have no mark on the C stack, so the Nth belongs to the Nth call of the loop. */
static void walk_frame_objects(struct sp_interp_walk *walk, struct frame_reader *reader)
{
	sp_u32 level = sp_interp_next_loop(walk, walk->next_level);
	sp_u64 unplaced = reader->next;
	bool has_waiting = false;
	int surplus = 0; /* of frames over calls */

	while (read_ahead(walk, reader)) {
		for (sp_interp_node *frame = reader->ahead, *end = reader->end; frame < end;
		     frame++) {
			has_waiting |= may_be_waiting(*frame);
			sp_interp_add(
				walk,
				&(struct sp_interp_site){
					.code = (*frame)[SP_PYTHON_FRAME_CODE],
					.position = (sp_u32)(*frame)[SP_PYTHON_FRAME_POSITION] });
		}
		reader->next = reader->end[-1][SP_PYTHON_FRAME_PREVIOUS];
		reader->ahead = reader->end;
	}
	if ((has_waiting || sp_interp_is_interrupted(walk, level)) && !sp_interp_failed(walk))
		surplus = sp_interp_pending(walk) - count_loops(walk, level);
	/* In its prologue and epilogue, the innermost call has no frame linked. */
	if (surplus < 0 && sp_interp_is_interrupted(walk, level))
		level = sp_interp_next_loop(walk, level + 1);
	while (sp_interp_pending(walk)) {
		const sp_u32 next = sp_interp_next_loop(walk, level + 1);

		sp_interp_place_some(walk, 1, level);
		if (surplus > 0 && pass_waiting_frame(walk, &unplaced))
			surplus--;
		/* Compiled code, such as Cython's under a profiler, links frames of its own. */
		else if (next < walk->native.depth || !walk->native.is_complete)
			level = next;
	}
}

/* Adds the frames that one call of the loop runs. It returns the last one read, such as a shim. */
static sp_u64 add_frames_of_call(struct sp_interp_walk *walk, struct frame_reader *reader)
{
	const struct sp_python_layout *layout = walk->layout;
	const sp_u64 owner_unit = 1ULL << layout->owner_bit % 64;
	const sp_u64 extra_mask = owner_unit * 0xff | (layout->code_copies ? ~0U : 0);
	const sp_u64 entry_mask =
		layout->frames == SP_PYTHON_ENTRY_FLAGS ? 1ULL << layout->entry_bit % 64 : 0;
	const sp_u64 first_shim = owner_unit * FIRST_SHIM_OWNER;
	sp_u64 last = 0;
	bool is_over = false;

	while (!is_over && read_ahead(walk, reader)) {
		sp_interp_node *frame = reader->ahead, *end = reader->end;

		do {
			const sp_u64 *fields = *frame++;
			const sp_u64 extra = fields[SP_PYTHON_FRAME_FLAGS] & extra_mask;

			is_over = true;
			if (extra >= first_shim)
				break;
			sp_interp_add(walk, &(struct sp_interp_site){
						    fields[SP_PYTHON_FRAME_CODE] & ~CODE_TAG_BITS,
						    fields[SP_PYTHON_FRAME_POSITION], extra });
			if (fields[SP_PYTHON_FRAME_FLAGS] & entry_mask)
				break;
			is_over = false;
		} while (frame < end);
		last = frame - 1 > reader->ahead ? frame[-2][SP_PYTHON_FRAME_PREVIOUS]
						 : reader->next;
		reader->next = frame[-1][SP_PYTHON_FRAME_PREVIOUS];
		reader->ahead = frame;
	}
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

static void walk_shims(struct sp_interp_walk *walk, struct frame_reader *reader)
{
	while (reader->next) {
		const sp_u64 shim = add_frames_of_call(walk, reader);

		if (sp_interp_failed(walk) ||
		    !place_at_record(walk, sp_interp_level_of(walk, shim)))
			return;
	}
}

/* In 3.11, a generator that throw() has linked still has the entry flag from when it last ran. */
static void add_frames_of_record(struct sp_interp_walk *walk, struct frame_reader *reader,
				 sp_u64 end)
{
	const struct sp_python_layout *layout = walk->layout;

	do
		add_frames_of_call(walk, reader);
	while (reader->next && reader->next != end && !sp_interp_failed(walk) &&
	       (sp_u8)(reader->ahead[-1][SP_PYTHON_FRAME_FLAGS] >> layout->owner_bit % 64) ==
		       SP_PYTHON_OWNED_BY_GENERATOR);
	sp_interp_check(walk, reader->next == end);
}

static void walk_cframes(struct sp_interp_walk *walk, struct frame_reader *reader)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u64 fields[SP_PYTHON_CFRAME_FIELDS], cframe = reader->next;

	sp_interp_fields(walk, cframe, layout->cframe, SP_PYTHON_CFRAME_FIELDS, fields);
	while (fields[SP_PYTHON_CFRAME_PREVIOUS]) {
		const sp_u32 level = sp_interp_level_of(walk, cframe);

		seek(reader, fields[SP_PYTHON_CFRAME_TOP]);
		cframe = fields[SP_PYTHON_CFRAME_PREVIOUS];
		sp_interp_fields(walk, cframe, layout->cframe, SP_PYTHON_CFRAME_FIELDS, fields);
		if (reader->next)
			add_frames_of_record(walk, reader, fields[SP_PYTHON_CFRAME_TOP]);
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
	struct frame_reader *reader = (struct frame_reader *)walk->scratch;

	reader->next = top;
	reader->ahead = reader->end = reader->buffer;
	if (layout->frames == SP_PYTHON_FRAME_OBJECTS)
		walk_frame_objects(walk, reader);
	else if (layout->frames == SP_PYTHON_SHIMS)
		walk_shims(walk, reader);
	else if (top)
		walk_cframes(walk, reader);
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
	sp_u64 links[SP_PYTHON_INTERPRETER_FIELDS], *link = &links[SP_PYTHON_INTERPRETER_THREADS];

	if (!state || !read_state(walk, state, fields) ||
	    fields[SP_PYTHON_THREAD_INTERPRETER] != interpreter)
		return 0;
	sp_interp_fields(walk, interpreter, layout->interpreter, SP_PYTHON_INTERPRETER_FIELDS,
			 links);
	if (fields[SP_PYTHON_THREAD_PREVIOUS])
		sp_interp_fields(walk, fields[SP_PYTHON_THREAD_PREVIOUS],
				 &layout->thread[SP_PYTHON_THREAD_NEXT], 1, link);
	return *link == state && !links[SP_PYTHON_INTERPRETER_NEXT] ? state : 0;
}

/* A truncated stack may have had loop frames, so it is worth a search until some are found. */
static bool is_done(struct sp_interp_walk *walk)
{
	return sp_interp_failed(walk) ||
	       ((walk->next_level || walk->native.is_complete) &&
		sp_interp_next_loop(walk, walk->next_level) == walk->native.depth);
}

/* A thread has a state for each interpreter that it has entered. Newer ones are listed first. */
static __attribute__((__noinline__)) void search_states(struct sp_interp_walk *walk,
							sp_u64 interpreter, sp_u64 walked)
{
	const struct sp_python_layout *layout = walk->layout;
	sp_u64 fields[SP_PYTHON_THREAD_FIELDS], links[SP_PYTHON_INTERPRETER_FIELDS];

	for (; interpreter; interpreter = links[SP_PYTHON_INTERPRETER_NEXT]) {
		sp_interp_fields(walk, interpreter, layout->interpreter,
				 SP_PYTHON_INTERPRETER_FIELDS, links);
		for (sp_u64 state = links[SP_PYTHON_INTERPRETER_THREADS]; state;
		     state = fields[SP_PYTHON_THREAD_NEXT]) {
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

	sp_interp_fields(walk, sp_interp_symbol(walk, &layout->runtime), &layout->first_interpreter,
			 1, &interpreter);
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
