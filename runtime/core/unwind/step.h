/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Internal interfaces of the walker. Between frames, the pc and sp in walk->registers always hold
 * values. Other registers are recovered lazily: each frame's CFA and rule are logged, and the log
 * is turned into the addresses of saved registers only when a rule needs one.
 *
 * A function that can fail returns SP_UNWIND_CONTINUES on success, or the reason to end the walk.
 */
#ifndef SPILE_CORE_UNWIND_STEP_H
#define SPILE_CORE_UNWIND_STEP_H

#include "../base/platform.h"
#include "walk.h"

/*
 * Limits the steps in which the sp does not increase. Signal stacks and coroutines cause a few,
 * while a cycle in corrupt data would cause them without end.
 */
#define SP_UNWIND_MAX_DESCENTS 8

static inline const struct sp_unwind_architecture *
sp_unwind_architecture(const struct sp_unwind_walk *walk)
{
	return &sp_unwind_architectures[walk->machine];
}

static SP_ALWAYS_INLINE sp_u64 sp_unwind_wrap(sp_u64 value, sp_u32 word_size)
{
	return word_size == 4 ? (sp_u32)value : value;
}

/* Whether the current frame's pc is no return address. */
static SP_ALWAYS_INLINE bool sp_unwind_is_interrupted(const struct sp_unwind_walk *walk)
{
	return !walk->depth || walk->flags & SP_FRAME_EXACT;
}

static SP_ALWAYS_INLINE const struct sp_unwind_mapping *
sp_unwind_known_mapping(const struct sp_unwind_walk *walk, sp_u64 address)
{
	for (const struct sp_unwind_mapping *known = walk->known; known->end; known++)
		if (address >= known->start && address < known->end)
			return known;
	return NULL;
}

static SP_ALWAYS_INLINE void sp_unwind_note_saved_fp(struct sp_unwind_walk *walk,
						     const struct sp_unwind_rule *rule, sp_u32 fp,
						     sp_long word_size, sp_u64 cfa)
{
	if (rule->fp_slot) {
		walk->registers[fp] = cfa + rule->fp_slot * word_size;
		walk->in_memory |= 1ULL << fp;
	}
}

static inline bool sp_unwind_reads_directly(const struct sp_unwind_walk *walk)
{
	return walk->walk_x86_64_directly && walk->machine == SP_UNWIND_X86_64;
}

/* Refills the window, a local copy of part of the stack, to hold the word at `address`. */
bool sp_unwind_move_window(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size);

static SP_ALWAYS_INLINE enum sp_unwind_end
sp_unwind_read_word(struct sp_unwind_walk *walk, sp_u64 address, sp_u32 word_size, sp_u64 *value)
{
	if (sp_unlikely(address - walk->window_start >= walk->window_limit) &&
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

/* Turns a lower bound into the exact sp, if the current frame's rule locates its frame record. */
bool sp_unwind_recover_sp(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule);

/* Whether the task is in a system call. A rule that is valid at calls is valid there too. */
bool sp_unwind_is_in_system_call(struct sp_unwind_walk *walk, sp_u64 pc);

/* False only if the code before `address` is readable and does not end with a call. */
bool sp_unwind_follows_call(struct sp_unwind_walk *walk, sp_u64 address);

/* Whether code in the current mapping with such a rule is generated, or a known runtime's
 * precompiled code. */
static inline bool sp_unwind_is_generated(const struct sp_unwind_walk *walk,
					  enum sp_unwind_rule_kind kind)
{
	return !walk->mapping.object ||
	       (kind == SP_RULE_FRAME_POINTER && walk->step_generated_code);
}

#endif
