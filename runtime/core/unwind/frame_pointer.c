// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Steps through code that has no unwind data. The frame pointer may hold anything there, so it must
 * point a little way up the stack, and the walk accepts the caller only if that follows a call.
 */
#include "step.h"

#define LARGEST_FRAME (1 << 20)

bool sp_unwind_follows_call(struct sp_unwind_walk *walk, sp_u64 address)
{
	sp_u8 code[SP_CODE_SAMPLE];

	/* A forked child need not have the pages of the code that its parent ran. */
	return !sp_unwind_host_read(walk, code, address - sizeof(code), sizeof(code)) ||
	       sp_unwind_ends_with_call(code);
}

static enum sp_frame_state frame_state(struct sp_unwind_walk *walk, sp_u64 pc)
{
	sp_u8 code[SP_CODE_SAMPLE];

	/* A call through a bad pointer faults with nothing but its return address pushed. */
	if (pc < walk->mapping.start || pc >= walk->mapping.end)
		return SP_FRAME_ABSENT;
	if (!sp_unwind_host_read(walk, code, pc, sizeof(code)))
		return SP_FRAME_LINKED;
	return sp_unwind_frame_state(walk->machine, code);
}

static enum sp_unwind_end find_record(struct sp_unwind_walk *walk, enum sp_unwind_rule_kind kind,
				      sp_u64 *record)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 sp = walk->registers[architecture->sp];

	if (kind == SP_RULE_NONE || sp_unwind_register(walk, architecture->fp, record) ||
	    *record % architecture->word_size)
		return SP_UNWIND_NO_RULE;
	if (*record - sp > LARGEST_FRAME &&
	    (kind != SP_RULE_STACK_SWITCH || ++walk->descents > SP_UNWIND_MAX_DESCENTS))
		return SP_UNWIND_NO_RULE;

	/* Nothing tells where the function has put its caller's other registers. */
	walk->log_length = 0;
	walk->unknown = ~(1U << architecture->pc | 1U << architecture->sp);
	walk->in_memory = 1U << architecture->fp;
	walk->registers[architecture->fp] = *record;
	return SP_UNWIND_CONTINUES;
}

enum sp_unwind_end sp_unwind_without_rule(struct sp_unwind_walk *walk,
					  enum sp_unwind_rule_kind kind, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *pc = &walk->registers[architecture->pc], *sp = &walk->registers[architecture->sp];
	enum sp_frame_state state = interrupted ? frame_state(walk, *pc) : SP_FRAME_LINKED;
	sp_u32 word_size = architecture->word_size;
	sp_u64 record = state == SP_FRAME_ABSENT ? *sp - word_size : *sp;

	if (state == SP_FRAME_PUSHED && kind == SP_RULE_NONE)
		return SP_UNWIND_NO_RULE;
	if (state == SP_FRAME_LINKED && find_record(walk, kind, &record))
		return SP_UNWIND_NO_RULE;
	if (sp_unwind_read_word(walk, record + word_size, word_size, pc) || !*pc)
		return SP_UNWIND_NO_RULE;
	*sp = record + 2ULL * word_size;
	return SP_UNWIND_CONTINUES;
}
