// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker's main loop. simple_frames.h has the fast path for runs of common frames, and
 * walk_any_frame() handles the rest, one at a time.
 */
#include "simple_frames.h"

#define X86_ENOSYS 38

static const struct sp_unwind_rule frame_pointer_rule = { .kind = SP_RULE_FRAME_POINTER };
static const struct sp_unwind_rule no_rule = { .kind = SP_RULE_NONE };

static SP_ALWAYS_INLINE bool begin_stack_access(void)
{
	return true;
}

static SP_ALWAYS_INLINE void end_stack_access(void)
{
}

static SP_ALWAYS_INLINE bool load_stack_word(struct sp_unwind_walk *walk, sp_u64 address,
					     sp_u32 word_size, sp_u64 *value)
{
	return sp_unwind_read_word(walk, address, word_size, value) == SP_UNWIND_CONTINUES;
}

/* Not inlined, so that the compiler can give the loop all the CPU's registers. */
static SP_NOINLINE enum sp_unwind_end walk_simple_x86_64_frames(struct sp_unwind_walk *walk)
{
	return walk_simple_frames(walk, SP_SIMPLE_X86_64);
}

static SP_NOINLINE enum sp_unwind_end walk_other_simple_frames(struct sp_unwind_walk *walk)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);

	return walk_simple_frames(
		walk,
		(struct sp_simple_machine){ architecture->pc, architecture->sp, architecture->fp,
					    architecture->word_size, walk->tag_bits });
}

static void remember_mapping(struct sp_unwind_walk *walk)
{
	struct sp_unwind_mapping *known = walk->known;

	if (walk->known_count == SP_UNWIND_KNOWN_MAPPINGS)
		walk->known_count = walk->kept_count = 0;
	if (walk->mapping.may_be_kept) {
		known[walk->known_count++] = known[walk->kept_count];
		known[walk->kept_count++] = walk->mapping;
	} else {
		known[walk->known_count++] = walk->mapping;
	}
	known[walk->known_count].end = 0;
}

static enum sp_unwind_end ask_for_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	struct sp_unwind_mapping *mapping = &walk->mapping;
	const enum sp_unwind_end end = sp_unwind_host_mapping(walk, address);

	if (end) {
		*mapping = (struct sp_unwind_mapping){ 0 };
		return end;
	}
	if (mapping->table && (mapping->table->machine != walk->machine ||
			       (mapping->offset + (mapping->end - mapping->start)) >> 32)) {
		mapping->table = NULL;
		mapping->may_be_kept = false;
	}
	remember_mapping(walk);
	return SP_UNWIND_CONTINUES;
}

static enum sp_unwind_end find_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	const struct sp_unwind_mapping *known = sp_unwind_known_mapping(walk, address);

	if (!known)
		return ask_for_mapping(walk, address);
	walk->mapping = *known;
	return SP_UNWIND_CONTINUES;
}

/* Finds the pc's mapping, after restoring a return address that a return probe has replaced. */
static enum sp_unwind_end locate(struct sp_unwind_walk *walk, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	sp_u64 *pc = &walk->registers[architecture->pc];
	enum sp_unwind_end end = SP_UNWIND_CONTINUES;

	if (*pc < mapping->start || *pc >= mapping->end)
		end = find_mapping(walk, *pc);
	if (!mapping->object) {
		sp_u64 slot = walk->registers[architecture->sp] - architecture->word_size;
		sp_u64 original = sp_unwind_host_return_address(walk, *pc, slot);

		if (original != *pc) {
			*pc = original;
			end = find_mapping(walk, original);
		}
	}
	/* A call that never returns can be the very last instruction of a mapping. */
	if (!interrupted && (end ? end == SP_UNWIND_BAD_ADDRESS : *pc == mapping->start))
		end = find_mapping(walk, *pc - 1);
	return end;
}

/* Until a system call has a result, the kernel keeps -ENOSYS in ax, which is register 0. */
static bool is_in_x86_system_call(const struct sp_unwind_walk *walk)
{
	return !walk->depth && !sp_unwind_architecture(walk)->link &&
	       (int)walk->registers[SP_X86_64_AX] == -X86_ENOSYS;
}

/* NULL if the object has no table. */
static const struct sp_unwind_rule *choose_rule(struct sp_unwind_walk *walk, sp_u64 offset,
						bool interrupted)
{
	const struct sp_unwind_mapping *mapping = &walk->mapping;

	if (!mapping->object)
		return mapping->end ? &frame_pointer_rule : &no_rule;
	if (!mapping->table)
		return NULL;

	const struct sp_unwind_rule *rule =
		sp_rule_at(&walk->cache, mapping, offset - !interrupted);

	/* During rt_sigreturn the pc is just past the trampoline, perhaps at another function. */
	if (interrupted && (rule->kind == SP_RULE_NONE || is_in_x86_system_call(walk))) {
		const struct sp_unwind_rule *before = sp_rule_at(&walk->cache, mapping, offset - 1);

		if (before->kind == SP_RULE_SIGNAL)
			return before;
	}
	return rule;
}

static enum sp_unwind_end step_by_slots(struct sp_unwind_walk *walk,
					const struct sp_unwind_rule *rule)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	const sp_long word_size = architecture->word_size;
	const bool from_fp = rule->kind == SP_RULE_FROM_FP;
	sp_u64 *sp = &walk->registers[architecture->sp], cfa = *sp;
	const enum sp_unwind_end end =
		from_fp ? sp_unwind_register(walk, architecture->fp, &cfa) : SP_UNWIND_CONTINUES;

	if (end)
		return end;
	cfa = sp_unwind_wrap(cfa + rule->offset, word_size);
	if (cfa <= *sp && (!from_fp || ++walk->descents > SP_UNWIND_MAX_DESCENTS))
		return SP_UNWIND_BAD_FRAME;
	*sp = cfa;
	sp_unwind_note_saved_fp(walk, rule, architecture->fp, word_size, cfa);
	if (walk->log_length == SP_UNWIND_LOG_SIZE)
		sp_unwind_apply_log(walk);
	walk->log[walk->log_length++] = (struct sp_unwind_log_entry){ cfa, rule };
	return sp_unwind_read_word(walk, cfa + rule->return_slot * word_size, word_size,
				   &walk->registers[architecture->pc]);
}

static enum sp_unwind_end step(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule,
			       bool interrupted)
{
	const struct sp_unwind_operation *operations;

	walk->flags = 0;
	walk->followed_generated_record = false;
	switch (rule->kind) {
	case SP_RULE_FROM_SP:
	case SP_RULE_FROM_FP:
		return step_by_slots(walk, rule);
	case SP_RULE_SIGNAL:
		walk->frames[walk->depth - 1].flags |= SP_FRAME_SIGNAL | SP_FRAME_EXACT;
		walk->flags = SP_FRAME_EXACT;
		walk->has_flagged_callers = true;
		__attribute__((__fallthrough__));
	case SP_RULE_PROGRAM:
		operations = SP_UNWIND_PART(walk->mapping.table, operations);
		return sp_unwind_run_program(walk, operations + rule->offset);
	case SP_RULE_OUTERMOST:
		return SP_UNWIND_COMPLETE;
	case SP_RULE_UNUSABLE:
		return SP_UNWIND_BAD_FRAME;
	case SP_RULE_CANNOT_UNWIND:
		return SP_UNWIND_CANNOT_UNWIND;
	default:
		if (walk->step_generated_code && rule == &frame_pointer_rule) {
			const enum sp_unwind_end end = walk->step_generated_code(walk, interrupted);

			if (end != SP_UNWIND_NO_RULE)
				return end;
		}
		walk->flags = SP_FRAME_BY_FRAME_POINTER;
		walk->has_flagged_callers = true;
		walk->unverified = SP_UNWIND_NO_RULE;
		return sp_unwind_without_rule(walk, rule->kind, interrupted);
	}
}

/* step(), for a machine whose calls leave the return address in a link register. */
static enum sp_unwind_end step_with_link(struct sp_unwind_walk *walk,
					 const struct sp_unwind_rule *rule, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *pc = &walk->registers[architecture->pc];
	enum sp_unwind_end end;

	if (walk->sp_is_lower_bound && !sp_unwind_recover_sp(walk, rule))
		return SP_UNWIND_NO_RULE;
	walk->sp_is_lower_bound = false;
	if (rule->holds_at_calls_only && interrupted && !sp_unwind_is_in_system_call(walk, *pc)) {
		walk->frames[walk->depth - 1].flags |= SP_FRAME_MAYBE_PROLOGUE;
		walk->unverified = SP_UNWIND_IN_PROLOGUE;
	}
	end = step(walk, rule, interrupted);
	*pc &= ~walk->tag_bits;
	/* The call has overwritten the caller's own link register. */
	if (rule->kind != SP_RULE_SIGNAL) {
		walk->unknown |= 1ULL << architecture->link;
		walk->in_memory &= ~(1ULL << architecture->link);
	}
	return end && walk->unverified ? walk->unverified : end;
}

/*
 * Checks the pc that a heuristic step found. It must follow a call, with two exceptions. The kernel
 * and language runtimes push the addresses of signal trampolines and outermost frames. And
 * generated code, such as HotSpot's interpreter, may call other generated code with a push and a
 * jump, or have its return address replaced by deoptimization.
 */
static bool is_plausible_caller(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule,
				sp_u64 pc)
{
	if (rule && (rule->kind == SP_RULE_SIGNAL || rule->kind == SP_RULE_OUTERMOST))
		return true;
	if (walk->followed_generated_record &&
	    sp_unwind_is_generated(walk, rule ? rule->kind : SP_RULE_NONE))
		return true;
	return sp_unwind_follows_call(walk, pc);
}

static SP_NOINLINE enum sp_unwind_end walk_any_frame(struct sp_unwind_walk *walk)
{
	const sp_u64 *pc = &walk->registers[sp_unwind_architecture(walk)->pc];
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	bool interrupted = sp_unwind_is_interrupted(walk);
	enum sp_unwind_end unverified = walk->unverified;

	/* A return address of 0 may be meant to end the stack, or the stack may be overwritten. */
	if (!*pc && !interrupted)
		return unverified ? unverified : SP_UNWIND_BAD_ADDRESS;
	walk->unverified = SP_UNWIND_CONTINUES;

	enum sp_unwind_end end = locate(walk, interrupted);

	if (end == SP_UNWIND_BAD_ADDRESS && !interrupted)
		return unverified ? unverified : end;

	sp_u64 offset = *pc - mapping->start + mapping->offset;
	const struct sp_unwind_rule *rule = choose_rule(walk, offset, interrupted);

	if (unverified && (end || !is_plausible_caller(walk, rule, *pc)))
		return end ? end : unverified;
	if (walk->depth == walk->capacity)
		return SP_UNWIND_TOO_DEEP;
	walk->frames[walk->depth] =
		(struct sp_unwind_frame){ offset, mapping->object, walk->flags };
	walk->addresses[walk->depth++] = *pc;
	if (end == SP_UNWIND_MAPPINGS_BUSY)
		return end;
	if (!rule)
		return SP_UNWIND_NO_TABLE;
	return sp_unwind_architecture(walk)->link ? step_with_link(walk, rule, interrupted)
						  : step(walk, rule, interrupted);
}

static SP_ALWAYS_INLINE bool may_be_simple(const struct sp_unwind_walk *walk)
{
	/* After generated code, more of it is likely. */
	if (walk->unverified || (walk->depth && !walk->mapping.table))
		return false;
	if (!sp_unwind_is_interrupted(walk))
		return !walk->flags;
	return !sp_unwind_architecture(walk)->link && !is_in_x86_system_call(walk);
}

static SP_ALWAYS_INLINE enum sp_unwind_end
walk_simple_frames_of_machine(struct sp_unwind_walk *walk)
{
	if (sp_unwind_reads_directly(walk))
		return walk->walk_x86_64_directly(walk);
	return walk->machine == SP_UNWIND_X86_64 ? walk_simple_x86_64_frames(walk)
						 : walk_other_simple_frames(walk);
}

/* The log has the CFA of each simple frame, so their fast path need not know of this. */
static SP_ALWAYS_INLINE enum sp_unwind_end walk_and_record(struct sp_unwind_walk *walk)
{
	const struct sp_unwind_log_entry *entry = walk->log + walk->log_length;
	sp_u64 *next = walk->stack_pointers + walk->depth + 1;
	const enum sp_unwind_end end = walk_simple_frames_of_machine(walk);

	for (const struct sp_unwind_log_entry *last = walk->log + walk->log_length; entry < last;)
		*next++ = entry++->cfa;
	return end;
}

static sp_u64 stack_pointer(const struct sp_unwind_walk *walk)
{
	return walk->registers[sp_unwind_architecture(walk)->sp];
}

enum sp_unwind_end sp_unwind_resume(struct sp_unwind_walk *walk)
{
	enum sp_unwind_end end = SP_UNWIND_CONTINUES;

	while (!end) {
		if (may_be_simple(walk))
			end = sp_unlikely(walk->stack_pointers)
				      ? walk_and_record(walk)
				      : walk_simple_frames_of_machine(walk);
		if (end)
			break;
		end = walk_any_frame(walk);
		if (walk->stack_pointers)
			walk->stack_pointers[walk->depth] = stack_pointer(walk);
	}
	walk->last_top = stack_pointer(walk);
	return end;
}

enum sp_unwind_end sp_unwind(struct sp_unwind_walk *walk)
{
	walk->depth = walk->unknown = walk->in_memory = walk->log_length = walk->descents = 0;
	walk->window_start = walk->window_limit = walk->loads = 0;
	walk->unverified = SP_UNWIND_CONTINUES;
	walk->sp_is_lower_bound = walk->has_flagged_callers = false;
	walk->mapping.end = 0;
	if (walk->known_machine != walk->machine)
		sp_unwind_forget_mappings(walk);
	walk->known_machine = walk->machine;
	walk->known_count = walk->kept_count;
	walk->known[walk->known_count].end = 0;
	walk->flags = walk->first_flags;
	return sp_unwind_resume(walk);
}
