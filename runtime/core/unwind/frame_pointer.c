// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Frame pointer unwinding, for code that has no unwind rule. The register may hold anything there.
 * So it must point a short way up the stack, and the walker validates the return address.
 */
#include "step.h"

#define MAX_FRAME_SIZE (1 << 20)

bool sp_unwind_follows_call(struct sp_unwind_walk *walk, sp_u64 address)
{
	sp_u8 code[SP_CODE_SAMPLE];

	/* The page may be absent: a forked child does not inherit page tables for code. */
	if (!sp_unwind_host_read(walk, code, address - sizeof(code), sizeof(code)))
		return true;
	return sp_unwind_architecture(walk)->ends_with_call(code);
}

bool sp_unwind_is_in_system_call(struct sp_unwind_walk *walk, sp_u64 pc)
{
	sp_u8 code[SP_CODE_SAMPLE];

	return sp_unwind_host_read(walk, code, pc - sizeof(code), sizeof(code)) &&
	       sp_arm_ends_with_system_call(code);
}

static bool read_code(void *walk, sp_u64 address, void *to, sp_size size)
{
	return sp_unwind_host_read(walk, to, address, size);
}

static bool is_in_code(const struct sp_unwind_walk *walk, sp_u64 pc)
{
	return pc >= walk->mapping.start && pc < walk->mapping.end;
}

static enum sp_frame_state frame_state(struct sp_unwind_walk *walk, sp_u64 pc)
{
	sp_frame_state_fn *infer = sp_unwind_architecture(walk)->frame_state;

	/* A call through a bad pointer faults with nothing but its return address pushed. */
	if (!is_in_code(walk, pc))
		return SP_FRAME_ABSENT;
	return infer ? infer(pc, read_code, walk) : SP_FRAME_LINKED;
}

static enum sp_unwind_end find_record(struct sp_unwind_walk *walk, enum sp_unwind_rule_kind kind,
				      sp_u64 *record)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 sp = walk->registers[architecture->sp];

	if (kind == SP_RULE_NONE || !architecture->frame_state ||
	    sp_unwind_register(walk, architecture->fp, record) || *record % architecture->word_size)
		return SP_UNWIND_NO_RULE;
	if (*record - sp > MAX_FRAME_SIZE &&
	    (kind != SP_RULE_STACK_SWITCH || ++walk->descents > SP_UNWIND_MAX_DESCENTS))
		return SP_UNWIND_NO_RULE;

	/* It is unknown where the function has saved its caller's other registers. */
	walk->log_length = 0;
	walk->unknown = ~(1ULL << architecture->pc | 1ULL << architecture->sp);
	walk->in_memory = 1ULL << architecture->fp;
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

	/* With a link register, the record may lie anywhere in its frame. */
	walk->sp_is_lower_bound = architecture->link && is_in_code(walk, *pc);
	if (state == SP_FRAME_ABSENT && architecture->link)
		return sp_unwind_register(walk, architecture->link, pc) || !*pc
			       ? SP_UNWIND_NO_RULE
			       : SP_UNWIND_CONTINUES;
	if (state == SP_FRAME_PUSHED && kind == SP_RULE_NONE)
		return SP_UNWIND_NO_RULE;
	if (state == SP_FRAME_LINKED && find_record(walk, kind, &record))
		return SP_UNWIND_NO_RULE;
	if (sp_unwind_read_word(walk, record + word_size, word_size, pc) || !*pc)
		return SP_UNWIND_NO_RULE;
	*sp = record + 2ULL * word_size;
	walk->followed_generated_record =
		state == SP_FRAME_LINKED && sp_unwind_is_generated(walk, kind);
	return SP_UNWIND_CONTINUES;
}

/* The offset of the frame record from the sp, according to a program; negative if unknown. */
static sp_long record_in_program(const struct sp_unwind_walk *walk,
				 const struct sp_unwind_operation *program)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);

	if (program->operand != 1 || program[1].code != SP_OP_REGISTER ||
	    program[1].reg != architecture->sp)
		return -1;
	for (const struct sp_unwind_operation *clause = program; clause->code != SP_OP_END;
	     clause += clause->operand + 1)
		if (clause->code == SP_OP_CLAUSE_SAVED_AT && clause->reg == architecture->fp &&
		    clause->operand == 1 && clause[1].code == SP_OP_CFA)
			return (sp_long)program[1].operand + clause[1].operand;
	return -1;
}

bool sp_unwind_recover_sp(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *sp = &walk->registers[architecture->sp], record;
	const struct sp_unwind_operation *operations;
	sp_long height = -1;

	if (rule->kind == SP_RULE_PROGRAM) {
		operations = SP_UNWIND_PART(walk->mapping.table, operations);
		height = record_in_program(walk, operations + rule->offset);
	} else if (rule->kind == SP_RULE_FROM_SP && rule->return_slot == rule->fp_slot + 1) {
		height = rule->offset + (sp_long)rule->fp_slot * architecture->word_size;
	} else if (rule->kind != SP_RULE_FROM_SP && rule->kind != SP_RULE_SIGNAL) {
		return true;
	}
	if (height < 0 || sp_unwind_register(walk, architecture->fp, &record) ||
	    record - height - *sp > MAX_FRAME_SIZE)
		return false;
	*sp = record - height;
	return true;
}
