/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For interpreters that mark the first frame of each call of their loop, but keep nothing on the C
 * stack to tell which call that is. The Nth mark then belongs to the Nth loop frame. A sample can
 * meet a mark without its call, or the reverse, so the outermost loop frame takes whatever is left.
 */
#ifndef SPILE_CORE_INTERPRETERS_CALLS_H
#define SPILE_CORE_INTERPRETERS_CALLS_H

#include "guess.h"

#define SP_INTERP_MAX_PRESERVED 10

/* After adding a marked frame. */
void sp_interp_end_call(struct sp_interp_walk *walk);
/* After adding the last frame. */
void sp_interp_end_calls(struct sp_interp_walk *walk);

/*
 * Gives the callee-saved registers of a native frame that may be aligned pointers, and their count.
 * A loop keeps its interpreter's state in one.
 */
sp_u32 sp_interp_saved_pointers(struct sp_interp_walk *walk, sp_u32 level,
				sp_u64 values[SP_INTERP_MAX_PRESERVED]);

#endif
