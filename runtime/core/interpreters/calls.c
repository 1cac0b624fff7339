// SPDX-License-Identifier: GPL-2.0-or-later
/* Matches an interpreter's marked frames to the calls of its loop, by counting. */
#include "calls.h"

void sp_interp_end_call(struct sp_interp_walk *walk)
{
	const sp_u32 level = sp_interp_next_loop(walk, walk->next_level);

	if (level < walk->native.depth &&
	    (!walk->native.is_complete ||
	     sp_interp_next_loop(walk, level + 1) < walk->native.depth))
		sp_interp_place(walk, level);
}

void sp_interp_end_calls(struct sp_interp_walk *walk)
{
	sp_u32 level = sp_interp_next_loop(walk, walk->next_level), next;

	/* With no frames at all, the loop frames are left to be marked. */
	if (sp_interp_failed(walk) || (!sp_interp_pending(walk) && !walk->next_level))
		return;
	while (level < walk->native.depth &&
	       (next = sp_interp_next_loop(walk, level + 1)) < walk->native.depth)
		level = next;
	/* Frames outlast the loop while a program exits. They are then shown innermost. */
	if (level == walk->native.depth && walk->native.is_complete)
		level = 0;
	sp_interp_place(walk, level);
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
