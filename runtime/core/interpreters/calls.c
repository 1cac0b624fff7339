// SPDX-License-Identifier: GPL-2.0-or-later
/* Matches an interpreter's marked frames to the calls of its loop, by counting. */
#include "calls.h"

/* Gives the next call so many of the pending frames. False if there is none. */
static bool take_call(struct sp_interp_walk *walk, const struct sp_interp_calls *calls,
		      sp_u32 count)
{
	sp_u32 level = sp_interp_next_loop(walk, walk->next_level);

	if (level == walk->native.depth)
		return false;
	sp_interp_place_some(walk, count, level);
	while (calls->is_continuation && calls->is_continuation(walk, level)) {
		level = sp_interp_next_loop(walk, level + 1);
		sp_interp_place_some(walk, 0, level);
	}
	return true;
}

void sp_interp_end_call(struct sp_interp_walk *walk, struct sp_interp_calls *calls)
{
	const enum sp_interp_surplus surplus =
		calls->marks++ == calls->is_first_sure ? calls->surplus : SP_SURPLUS_NONE;

	if (sp_interp_failed(walk) || surplus == SP_SURPLUS_MARK)
		return;
	if (surplus == SP_SURPLUS_LOOP)
		take_call(walk, calls, 0);
	calls->unmatched_marks += !take_call(walk, calls, sp_interp_pending(walk));
}

bool sp_interp_end_calls(struct sp_interp_walk *walk, struct sp_interp_calls *calls)
{
	const bool is_complete = walk->native.is_complete;
	sp_u32 unmatched_loops = 0;

	/* With no frames at all, the loop frames are left to be marked. */
	if (sp_interp_failed(walk) || (!sp_interp_pending(walk) && !walk->next_level))
		return true;
	while (take_call(walk, calls, 0))
		unmatched_loops++;
	if (!calls->surplus &&
	    (unmatched_loops == 1 || (calls->unmatched_marks == 1 && is_complete))) {
		calls->surplus = unmatched_loops ? SP_SURPLUS_LOOP : SP_SURPLUS_MARK;
		calls->marks = 0;
		sp_interp_start_over(walk);
		return false;
	}
	/* The rest go to the outermost loop frame. They outlast even that while a program exits. */
	sp_interp_place(walk, is_complete || unmatched_loops ? 0 : walk->native.depth);
	return true;
}

sp_u32 sp_interp_saved_pointers(struct sp_interp_walk *walk, sp_u32 level,
				sp_u64 values[SP_INTERP_MAX_PRESERVED])
{
	static const sp_u8 x86_64[] = { SP_X86_64_BX,  SP_X86_64_BP,  SP_X86_64_R12,
					SP_X86_64_R13, SP_X86_64_R14, SP_X86_64_R15 };
	static const sp_u8 arm64[SP_INTERP_MAX_PRESERVED] = {
		19, 20, 21, 22, 23, 24, 25, 26, 27, 28
	};
	const bool is_x86 = walk->machine == SP_UNWIND_X86_64;
	const sp_u8 *numbers = is_x86 ? x86_64 : arm64;
	sp_u32 count = 0;

	for (sp_u32 i = 0; i < (is_x86 ? sizeof(x86_64) : sizeof(arm64)); i++)
		if (sp_interp_register(walk, level, numbers[i], &values[count]) &&
		    sp_interp_may_be_pointer(values[count]))
			count++;
	return count;
}
