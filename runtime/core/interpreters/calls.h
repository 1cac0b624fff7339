/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For interpreters that mark the first frame of each call of their loop, but keep nothing on the C
 * stack to tell which call that is. The Nth mark then belongs to the Nth loop frame.
 *
 * While C calls a script, the mark comes before its loop frame, and on return it goes first. That
 * would shift all outer frames by one call. So if one of either is left over, the frames are added
 * again, and the innermost of that kind is passed.
 */
#ifndef SPILE_CORE_INTERPRETERS_CALLS_H
#define SPILE_CORE_INTERPRETERS_CALLS_H

#include "guess.h"

#define SP_INTERP_MAX_PRESERVED 10

enum sp_interp_surplus {
	SP_SURPLUS_NONE,
	SP_SURPLUS_MARK,
	SP_SURPLUS_LOOP,
};

/* It starts zero-filled. */
struct sp_interp_calls {
	/* NULL, or whether the loop frame at a level only carries on for the next one out. */
	bool (*is_continuation)(struct sp_interp_walk *walk, sp_u32 level);
	/* The innermost mark is known to have the innermost loop frame, so the next is passed. */
	bool is_first_sure;

	/* Private. */
	enum sp_interp_surplus surplus; /* what the first attempt found */
	sp_u32 marks, unmatched_marks;
};

/* After adding a marked frame. */
void sp_interp_end_call(struct sp_interp_walk *walk, struct sp_interp_calls *calls);
/* After adding the last frame. False if it has taken them all back, to have them added again. */
bool sp_interp_end_calls(struct sp_interp_walk *walk, struct sp_interp_calls *calls);

/*
 * Gives the callee-saved registers of a native frame that may be aligned pointers, and their count.
 * A loop keeps its interpreter's state in one.
 */
sp_u32 sp_interp_saved_pointers(struct sp_interp_walk *walk, sp_u32 level,
				sp_u64 values[SP_INTERP_MAX_PRESERVED]);

#endif
