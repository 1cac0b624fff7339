/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The walker's inner workings. Between frames, the pc and sp in walk->registers are always values.
 * Other registers are found only when a rule asks: a frame that saves some is just logged, and
 * the log is turned into their addresses on demand.
 *
 * Whatever can fail returns SP_UNWIND_CONTINUES, or the reason to end the walk.
 */
#ifndef SPILE_CORE_UNWIND_STEP_H
#define SPILE_CORE_UNWIND_STEP_H

#include "../base/platform.h"
#include "walk.h"

/* Signal stacks and coroutines make a few such steps; a loop in damaged data makes many. */
#define SP_UNWIND_MAX_DESCENTS 8

static inline const struct sp_unwind_architecture *
sp_unwind_architecture(const struct sp_unwind_walk *walk)
{
	return &sp_unwind_architectures[walk->machine];
}

static inline sp_u64 sp_unwind_wrap(sp_u64 value, sp_u32 word_size)
{
	return word_size == 4 ? (sp_u32)value : value;
}

/* Moves the window so that it holds the word at `address`. */
bool sp_unwind_move_window(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size);

static SP_ALWAYS_INLINE enum sp_unwind_end
sp_unwind_read_word(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size, sp_u64 *value)
{
	if (sp_unlikely(address - walk->window_start >= walk->window_reach) &&
	    !sp_unwind_move_window(walk, address, word_size))
		return SP_UNWIND_UNREADABLE;

	const sp_u8 *bytes = walk->window + (address - walk->window_start);
	sp_u32 narrow;

	if (word_size == 4) {
		__builtin_memcpy(&narrow, bytes, 4);
		*value = narrow;
	} else {
		__builtin_memcpy(value, bytes, 8);
	}
	return SP_UNWIND_CONTINUES;
}

void sp_unwind_apply_log(struct sp_unwind_walk *walk);
enum sp_unwind_end sp_unwind_register(struct sp_unwind_walk *walk, sp_u32 number, sp_u64 *value);

/* These two replace the registers by the caller's. */
enum sp_unwind_end sp_unwind_run_program(struct sp_unwind_walk *walk,
					 const struct sp_unwind_operation *program);
enum sp_unwind_end sp_unwind_without_rule(struct sp_unwind_walk *walk,
					  enum sp_unwind_rule_kind kind, bool interrupted);

/* Makes a rough sp exact, if the frame at hand has a record and its rule tells where that is. */
bool sp_unwind_recover_sp(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule);

/* Whether the task was stopped in a system call, where a rule holds as it does at a call. */
bool sp_unwind_is_in_system_call(struct sp_unwind_walk *walk, sp_u64 pc);

/* False if the code before `address` can be read and is no call. */
bool sp_unwind_follows_call(struct sp_unwind_walk *walk, sp_u64 address);

#endif
