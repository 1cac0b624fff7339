// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the stack through a window, and recovers the registers that frames have saved there. */
#include "step.h"

#define SMALLEST_PAGE 4096ULL
/* A frame's saved registers lie just below its return address, which is read first. */
#define LOOK_BEHIND 64
/* If simple frames are read directly, the window serves only an odd frame here and there. */
#define SMALL_WINDOW 256

bool sp_unwind_move_window(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size)
{
	sp_u64 in_page = address % SMALLEST_PAGE;
	sp_u64 behind = in_page < LOOK_BEHIND ? in_page : LOOK_BEHIND;
	sp_u64 size = SMALLEST_PAGE - in_page + behind;
	const sp_u64 most = sp_unwind_reads_directly(walk) ? SMALL_WINDOW : SP_UNWIND_WINDOW;

	/* The window stays within the page, so that it is readable whenever the word is. */
	if (size > most)
		size = most;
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

static bool is_preserved(const struct sp_unwind_architecture *architecture, sp_u32 number)
{
	for (sp_u32 i = 0; i < architecture->preserved_count; i++)
		if (architecture->preserved[i] == number)
			return true;
	return number == architecture->pc || number == architecture->sp ||
	       number == architecture->fp;
}

bool sp_unwind_frame_register(struct sp_unwind_walk *walk, sp_u32 number, bool is_interrupted,
			      sp_u64 *value)
{
	sp_unwind_apply_log(walk);
	return (is_interrupted || is_preserved(sp_unwind_architecture(walk), number)) &&
	       sp_unwind_register(walk, number, value) == SP_UNWIND_CONTINUES;
}

bool sp_unwind_set_caller(struct sp_unwind_walk *walk, sp_u64 pc, sp_u64 sp, sp_u64 fp)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);

	if (sp < walk->registers[architecture->sp])
		return false;
	walk->log_length = walk->in_memory = 0;
	walk->unknown = ~(1ULL << architecture->pc | 1ULL << architecture->sp |
			  (sp_u64)(fp != 0) << architecture->fp);
	walk->registers[architecture->pc] = pc;
	walk->registers[architecture->sp] = sp;
	walk->registers[architecture->fp] = fp;
	return true;
}
