/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Script frames: what the walker of one interpreter provides, and what it may call.
 *
 * The native stack is walked first. Then, for each interpreter whose object it passed through, the
 * walker goes along the interpreter's own frames, innermost first. It adds each one, and places
 * them under the native frames that run them. A native frame is known by its level, from 0 for the
 * innermost.
 *
 * A walker runs in any context, NMI included. It has no variables of its own but locals, and does
 * not recurse. The process's memory and the layout are both untrusted: their values may become
 * addresses to read, but never an index, size, divisor or shift without a check.
 *
 * Failure is sticky. After the first, reads give zeros, so code need only test
 * sp_interp_failed() in its loops. Reads also use up a budget, which ends any loop that makes one.
 * A failure leaves a marker in the stack, and is counted.
 *
 * To add an interpreter NAME, with python.c as the model:
 *
 *   1. Add its row to SP_INTERPRETERS, and its layout as formats/interpreters/NAME.h.
 *   2. Define NAME_recognizer in lib/object/interpreters/; see recognizer.h there.
 *   3. Define sp_NAME_walker in this folder.
 *   4. Test it against testsuite/unit/interp_process.h. The fuzz target `interpreter` runs every
 *      walker; give it a seed in testsuite/fuzz/interpreters.c.
 *   5. Add cases to testsuite/cases/interpreters/, and a section to docs/interpreters.md.
 */
#ifndef SPILE_CORE_INTERPRETERS_WALKER_H
#define SPILE_CORE_INTERPRETERS_WALKER_H

#include "sites.h"

/* A frame of generated code, as unwind() gets it, and then its caller. */
struct sp_interp_step {
	sp_u64 pc, sp;
	sp_u64 fp;	     /* the caller's, if unwind() finds it; else it stays 0 */
	bool is_interrupted; /* the pc is no return address */
	bool is_lost;	     /* unwind() knows the code but not its caller: the stack ends here */
};

struct sp_interp_walker {
	sp_u32 layout_size;

	/*
	 * Adds and places the thread's frames. It also runs for a thread that has none, and when
	 * the native stack was truncated before it reached the interpreter. If a loop frame is left
	 * beyond the last level that it placed or passed, frames count as missing there. It runs
	 * a second time if the cache was stale.
	 */
	void (*walk)(struct sp_interp_walk *walk);

	/*
	 * Gives the site's function and file by sp_interp_put(), and sets walk->line. False hides
	 * the frame. A failure here affects only this frame.
	 *
	 * The result is cached with every word that was read for it, and is used again only while
	 * the process still has those words. So it stays right when code is freed and its address
	 * reused, provided that it depends on nothing but the site, the layout and those reads.
	 * Each word costs five instructions in every walk. One that often changes, as by sharing a
	 * reference count, defeats the cache.
	 */
	bool (*describe)(struct sp_interp_walk *walk, const struct sp_interp_site *site);

	/*
	 * NULL, unless the interpreter generates code that keeps no frame pointer. It is called
	 * during the native walk, for each frame outside all objects. It may read memory, and
	 * registers at SP_INTERP_THIS_FRAME. It sets the caller's pc and sp, or returns false to
	 * have the frame pointer tried. The caller's other registers are then unknown. For code
	 * that runs on the loop's own frame, give a pc in the loop and the sp that the loop would
	 * have.
	 */
	bool (*unwind)(struct sp_interp_walk *walk, struct sp_interp_step *step);
};

#define SP_DECLARE_WALKER(number, name, language, title)                                           \
	extern const struct sp_interp_walker sp_##name##_walker;
SP_INTERPRETERS(SP_DECLARE_WALKER)

/*
 * SP_INTERP_STATE_SIZE bytes that last from the first unwind() to the end of walk(). The first word
 * starts as 0.
 */
static inline void *sp_interp_state(struct sp_interp_walk *walk)
{
	return walk->states[walk->instance - walk->instances];
}

/* Failure. */

static inline bool sp_interp_failed(const struct sp_interp_walk *walk)
{
	return walk->failure;
}

/* Keeps an earlier cause. */
static inline void sp_interp_fail(struct sp_interp_walk *walk, enum sp_missing_cause cause)
{
	if (!walk->failure)
		walk->failure = cause;
	walk->trusting_limit = 0;
}

/* Fails with SP_MISSING_INVALID unless `holds`. Whether the walk may go on. */
static inline bool sp_interp_check(struct sp_interp_walk *walk, bool holds)
{
	if (sp_unlikely(!holds))
		sp_interp_fail(walk, SP_MISSING_INVALID);
	return !walk->failure;
}

/* Forgets a failure, after a guess. A spent budget is not forgotten. */
static inline void sp_interp_recover(struct sp_interp_walk *walk)
{
	if (walk->failure != SP_MISSING_TOO_LARGE)
		walk->failure = SP_MISSING_NONE;
}

/* Reading the process, which is 64-bit and little-endian. In read.c. */

void sp_interp_read(struct sp_interp_walk *walk, void *to, sp_u64 address, sp_u32 size);
/* 8 bytes, at any alignment. */
sp_u64 sp_interp_word(struct sp_interp_walk *walk, sp_u64 address);
/* An unsigned integer of 1, 2 or 4 bytes. */
sp_u32 sp_interp_integer(struct sp_interp_walk *walk, sp_u64 address, sp_u32 size);
/* The word at each of these offsets from `object`. */
static inline void sp_interp_fields(struct sp_interp_walk *walk, sp_u64 object,
				    const sp_u16 *offsets, sp_u32 count, sp_u64 *values);
/*
 * The same for up to `limit` nodes of a list, whose link is at the first offset. It is the cheapest
 * way to read frames. It returns how many it has read, which is 0 only at the end or on failure.
 */
sp_u32 sp_interp_nodes(struct sp_interp_walk *walk, sp_u64 first,
		       const sp_u16 offsets[SP_INTERP_NODE_FIELDS], sp_interp_node *nodes,
		       sp_u32 limit);
/* For describe(): a word that is only checked, such as a type, and that the cache need not keep. */
sp_u64 sp_interp_peek(struct sp_interp_walk *walk, sp_u64 address);
/* The same for many bytes. */
void sp_interp_peek_bytes(struct sp_interp_walk *walk, void *to, sp_u64 address, sp_u32 size);
/* Whether work that could wait for a later walk would leave enough of the budget. */
static inline bool sp_interp_has_reads_to_spare(const struct sp_interp_walk *walk)
{
	return walk->budget > SP_INTERP_BUDGET / 2;
}

/* For a guess: memory that cannot be read holds 0, and that is no failure. */
sp_u64 sp_interp_try_word(struct sp_interp_walk *walk, sp_u64 address);
/* The address of the variable in this process. */
static inline sp_u64 sp_interp_symbol(struct sp_interp_walk *walk,
				      const struct sp_interpreter_symbol *symbol)
{
	const sp_u64 address = symbol->address + walk->instance->bias;

	return symbol->is_indirect ? sp_interp_peek(walk, address) : address;
}

void sp_interp_read_each_field(struct sp_interp_walk *walk, sp_u64 object, const sp_u16 *offsets,
			       sp_u32 count, sp_u64 *values);

static inline void sp_interp_fields(struct sp_interp_walk *walk, sp_u64 object,
				    const sp_u16 *offsets, sp_u32 count, sp_u64 *values)
{
	if (sp_unlikely(walk->is_describing || walk->failure || --walk->budget < 0 ||
			!sp_interp_host_gather(walk, object, offsets, count, values)))
		sp_interp_read_each_field(walk, object, offsets, count, values);
}

/* Reads bytes in order, such as a line table. Start it as { address, size }. */
struct sp_interp_cursor {
	sp_u64 address, left;
	sp_u64 word;
	sp_u32 buffered;
};

/* Fails past the end. */
sp_u8 sp_interp_next_byte(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor);

/*
 * Names, for describe(). In text.c. Each call appends. A text that grows too long is shortened and
 * counted. A frame may have no file, but must have a function.
 */

void sp_interp_put(struct sp_interp_text *text, const char *literal);
void sp_interp_put_number(struct sp_interp_text *text, sp_u64 number);
void sp_interp_put_byte(struct sp_interp_text *text, sp_u8 byte);
/* As UTF-8. */
void sp_interp_put_character(struct sp_interp_text *text, sp_u32 code_point);
/* From the process: so many bytes, or those before a NUL. */
void sp_interp_copy(struct sp_interp_walk *walk, struct sp_interp_text *text, sp_u64 address,
		    sp_u64 size);
void sp_interp_copy_string(struct sp_interp_walk *walk, struct sp_interp_text *text,
			   sp_u64 address);

/*
 * Says that what describe() reads from here on is often the same for the next frame, as the text
 * of a file's name is. A walk then compares those words once.
 */
static inline void sp_interp_share_rest(struct sp_interp_walk *walk)
{
	walk->own_words = walk->word_count;
}

/*
 * For describe(): drops from the cache's words those that were read since a mark, when another
 * word stands for them all, such as a hash or a serial number.
 */
static inline sp_u32 sp_interp_mark_reads(const struct sp_interp_walk *walk)
{
	return walk->word_count;
}

static inline void sp_interp_forget_reads(struct sp_interp_walk *walk, sp_u32 mark)
{
	walk->word_count = mark;
}

/* Adding frames. */

/* Adds the next frame outwards. It is pending until it is placed. False if none was added. */
static SP_ALWAYS_INLINE bool sp_interp_add(struct sp_interp_walk *walk,
					   const struct sp_interp_site *site)
{
	return sp_interp_add_site(walk, site);
}

/* After sp_interp_add() has returned true: whether describe() failed, and left a marker. */
static inline bool sp_interp_added_marker(const struct sp_interp_walk *walk)
{
	return walk->frames[walk->frame_count - 1].offset < SP_INTERP_MARKERS;
}

/* Placing frames, at levels that never decrease. In place.c. */

static inline sp_u32 sp_interp_pending(const struct sp_interp_walk *walk)
{
	return walk->frame_count - walk->placed_count;
}

/* Takes back the pending frames. */
static inline void sp_interp_drop_pending(struct sp_interp_walk *walk)
{
	walk->frame_count = walk->placed_count;
}

/* Takes back all of this interpreter's frames, placed or not. */
static inline void sp_interp_start_over(struct sp_interp_walk *walk)
{
	walk->frame_count = walk->instance == walk->instances ? 0 : walk->instance[-1].end;
	walk->placed_count = walk->frame_count;
	walk->next_level = 0;
}

/* Adds a marker for frames that cannot be read, where the walk can go on beyond them. */
void sp_interp_add_missing(struct sp_interp_walk *walk, enum sp_missing_cause cause);

/*
 * The native frame at `level` runs the first `count` pending frames, which may be none. A level
 * of native.depth puts them beyond the last frame of a truncated stack. Frames that a walker
 * leaves pending go to the next loop frame.
 */
void sp_interp_place_some(struct sp_interp_walk *walk, sp_u32 count, sp_u32 level);

static inline void sp_interp_place(struct sp_interp_walk *walk, sp_u32 level)
{
	sp_interp_place_some(walk, sp_interp_pending(walk), level);
}

/*
 * For a runtime whose frames are all native ones: places the pending frames at `level`, with a
 * marker if reading them failed. Whether the walk can go on to the next frame.
 */
bool sp_interp_end_frame(struct sp_interp_walk *walk, sp_u32 level);

/*
 * These two give native.depth if there is no such frame. The first finds the one whose part of the
 * stack holds an address, from the last level that was placed. Prefer it, where the interpreter
 * keeps a record on the C stack. The second finds a loop frame, from `level` on; walk->next_level
 * is the first at which nothing was placed.
 */
sp_u32 sp_interp_level_of(const struct sp_interp_walk *walk, sp_u64 stack_address);
sp_u32 sp_interp_next_loop(struct sp_interp_walk *walk, sp_u32 level);

/* Whether the frame was stopped at an arbitrary instruction, and so perhaps in its prologue. */
static inline bool sp_interp_is_interrupted(const struct sp_interp_walk *walk, sp_u32 level)
{
	return level < walk->native.depth &&
	       (!level || walk->native.frames[level].flags & SP_FRAME_EXACT);
}

/* The thread. In read.c. */

/*
 * A register of a native frame, by its number in formats/machine.h. False if it is not known, which
 * is no failure. It walks the native stack again, so ask for levels in ascending order.
 */
bool sp_interp_register(struct sp_interp_walk *walk, sp_u32 level, sp_u32 number, sp_u64 *value);

/*
 * A word that is kept from one walk of the thread to the next, to spare a search. It may be 0,
 * stale or another thread's, so check it before use.
 */
sp_u64 sp_interp_hint(const struct sp_interp_walk *walk);
void sp_interp_set_hint(const struct sp_interp_walk *walk, sp_u64 hint);

/* Numbers that are kept for the process, but may be lost. A key must determine its number. */
void sp_interp_memorize(const struct sp_interp_walk *walk, sp_u64 key, sp_u32 number);
bool sp_interp_recall(const struct sp_interp_walk *walk, sp_u64 key, sp_u32 *number);

#endif
