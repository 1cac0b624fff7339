// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the stack through a window, and recovers the registers that frames have saved there. */
#include "step.h"

#define SMALLEST_PAGE 4096ULL
/* A frame's saved registers lie just below its return address, which is read first. */
#define LOOK_BEHIND 64

bool sp_unwind_move_window(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size)
{
	sp_u64 in_page = address % SMALLEST_PAGE;
	sp_u64 behind = in_page < LOOK_BEHIND ? in_page : LOOK_BEHIND;
	sp_u64 size = SMALLEST_PAGE - in_page + behind;

	/* The window stays within the page, so that it is readable whenever the word is. */
	if (size > SP_UNWIND_WINDOW)
		size = SP_UNWIND_WINDOW;
	else if (sp_unlikely(size < behind + word_size))
		size = behind + word_size;
	walk->window_start = address - behind;
	walk->window_limit = 0;

	/* The stack probably ends where the last walk did. If not, that costs one more read. */
	sp_u64 likely_size = walk->last_top - walk->window_start;

	if (likely_size < size && likely_size >= behind + word_size)
		size = likely_size;
	if (!sp_unwind_host_read(walk, walk->window, walk->window_start, size))
		return false;
	walk->window_limit = size - word_size + 1;
	return true;
}

void sp_unwind_apply_log(struct sp_unwind_walk *walk)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u32 wanted = (1U << architecture->preserved_count) - 1;

	/* Of the logged frames that saved a register, the outermost has the value wanted. */
	for (sp_u32 i = walk->log_length; i-- && wanted;) {
		const struct sp_unwind_log_entry *entry = &walk->log[i];

		for (sp_u32 found = entry->rule->saved & wanted; found; found &= found - 1) {
			sp_u32 slot = __builtin_ctz(found), number = architecture->preserved[slot];

			walk->registers[number] = entry->cfa + (sp_long)entry->rule->slots[slot] *
								       architecture->word_size;
			walk->in_memory |= 1ULL << number;
		}
		wanted &= ~entry->rule->saved;
	}
	walk->log_length = 0;
}

enum sp_unwind_end sp_unwind_register(struct sp_unwind_walk *walk, sp_u32 number, sp_u64 *value)
{
	*value = walk->registers[number];
	if (walk->in_memory & 1ULL << number)
		return sp_unwind_read_word(walk, *value, sp_unwind_architecture(walk)->word_size,
					   value);
	return walk->unknown & 1ULL << number ? SP_UNWIND_BAD_FRAME : SP_UNWIND_CONTINUES;
}
