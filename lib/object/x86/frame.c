// SPDX-License-Identifier: GPL-2.0-or-later
/* Abstract interpretation of x86 instructions: tracks stack addresses and saved registers. */
#include "lib/object/x86/frame.h"

#define MAX_FRAME_SIZE (1 << 27)
#define REALIGNED (1 << 29) /* the depth of the sp just after it is realigned */

const struct x86_frame x86_outermost_frame = { .is_outermost = true };

struct x86_frame x86_entry_frame(const struct sp_unwind_architecture *architecture)
{
	struct x86_frame frame = { .intact = callee_saved_mask(architecture) };

	for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
		frame.depth[reg] = UNKNOWN_DEPTH;
	frame.depth[architecture->sp] = architecture->word_size;
	return frame;
}

bool x86_has_frame_pointer(const struct sp_unwind_architecture *architecture,
			   const struct x86_frame *frame)
{
	int32_t record = 2 * architecture->word_size;

	return frame->depth[architecture->fp] == record && frame->saved[architecture->fp] == record;
}

static bool is_realigned(int32_t depth)
{
	return depth > MAX_FRAME_SIZE;
}

/* A register that points into the realigned frame, or NO_REGISTER. */
static unsigned anchor_register(const struct sp_unwind_architecture *architecture,
				const struct x86_frame *frame)
{
	if (is_realigned(frame->depth[architecture->fp]) && frame->saved[architecture->fp])
		return architecture->fp;
	return is_realigned(frame->depth[architecture->sp]) ? architecture->sp : NO_REGISTER;
}

/* The register from which to compute the CFA, or NO_REGISTER. */
static unsigned base_register(const struct sp_unwind_architecture *architecture,
			      const struct x86_frame *frame)
{
	unsigned callee_saved = callee_saved_mask(architecture), base = NO_REGISTER;
	int32_t sp = frame->depth[architecture->sp];

	if (x86_has_frame_pointer(architecture, frame))
		return architecture->fp;
	if (sp != UNKNOWN_DEPTH && !is_realigned(sp))
		return architecture->sp;
	for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
		if (frame->depth[reg] == UNKNOWN_DEPTH || is_realigned(frame->depth[reg]))
			continue;
		if (callee_saved >> reg & 1)
			return reg;
		base = reg;
	}
	/* A caller-saved register is the last resort, since it does not survive a call. */
	unsigned anchor = anchor_register(architecture, frame);

	return frame->saved[architecture->sp] && anchor != NO_REGISTER ? anchor : base;
}

/* The depth of `offset` bytes above the address in a register. */
static int32_t depth_at(const struct x86_frame *frame, unsigned base, int32_t offset)
{
	int64_t depth = (int64_t)frame->depth[base] - offset;
	int64_t origin = is_realigned(frame->depth[base]) ? REALIGNED : 0;

	return frame->depth[base] == UNKNOWN_DEPTH || llabs(depth - origin) > MAX_FRAME_SIZE
		       ? UNKNOWN_DEPTH
		       : (int32_t)depth;
}

static int32_t depth_after_alignment(const struct x86_frame *frame)
{
	bool holds_cfa = false;

	for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
		if (is_realigned(frame->depth[reg]) || is_realigned(frame->saved[reg]))
			return UNKNOWN_DEPTH;
		holds_cfa |= !frame->depth[reg];
	}
	return holds_cfa ? REALIGNED : UNKNOWN_DEPTH;
}

static void set_register(struct x86_frame *frame, unsigned reg, int32_t depth)
{
	frame->depth[reg] = depth;
	frame->intact &= ~(1U << reg);
}

static void store(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
		  unsigned reg, int32_t depth)
{
	if (depth <= 0)
		return;
	for (unsigned other = 0; other < GENERAL_REGISTERS; other++)
		if (frame->saved[other] == depth)
			frame->saved[other] = 0;
	if (frame->intact >> reg & 1 && !frame->saved[reg])
		frame->saved[reg] = depth;
	if (reg != NO_REGISTER && !frame->depth[reg] && is_realigned(depth) &&
	    !frame->saved[architecture->sp])
		frame->saved[architecture->sp] = depth;
}

static void load(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
		 unsigned reg, int32_t depth)
{
	if (reg == NO_REGISTER)
		return;

	bool loads_cfa = is_realigned(depth) && depth == frame->saved[architecture->sp];

	set_register(frame, reg, loads_cfa ? 0 : UNKNOWN_DEPTH);
	if (reg != architecture->sp && frame->saved[reg] && frame->saved[reg] == depth)
		frame->intact |= 1U << reg;
}

static void pop(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
		unsigned reg)
{
	load(architecture, frame, reg, frame->depth[architecture->sp]);
	frame->depth[architecture->sp] = depth_at(frame, architecture->sp, architecture->word_size);
}

static void apply_effect(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
			 const struct x86_instruction *instruction)
{
	unsigned reg = instruction->reg, base = instruction->base, sp = architecture->sp;

	switch (instruction->effect) {
	case EFFECT_PUSH:
		frame->depth[sp] = depth_at(frame, sp, -architecture->word_size);
		store(architecture, frame, reg, frame->depth[sp]);
		break;
	case EFFECT_POP:
		pop(architecture, frame, reg);
		break;
	case EFFECT_ADDRESS:
		if (!instruction->is_padding)
			set_register(frame, reg, depth_at(frame, base, instruction->operand));
		break;
	case EFFECT_LOAD:
		load(architecture, frame, reg, depth_at(frame, base, instruction->operand));
		break;
	case EFFECT_STORE:
		store(architecture, frame, reg, depth_at(frame, base, instruction->operand));
		break;
	case EFFECT_ALIGN_SP:
		frame->depth[sp] = depth_after_alignment(frame);
		break;
	case EFFECT_LEAVE:
		frame->depth[sp] = frame->depth[architecture->fp];
		pop(architecture, frame, architecture->fp);
		break;
	default:
		break;
	}
}

bool x86_execute(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
		 const struct x86_instruction *instruction, int popped)
{
	int32_t *sp = &frame->depth[architecture->sp], old_sp = *sp;

	if (frame->is_outermost)
		return true;
	apply_effect(architecture, frame, instruction);
	for (unsigned rest = instruction->written; rest; rest &= rest - 1)
		set_register(frame, __builtin_ctz(rest), UNKNOWN_DEPTH);
	*sp = depth_at(frame, architecture->sp, popped);
	if (*sp == UNKNOWN_DEPTH)
		return base_register(architecture, frame) != NO_REGISTER;
	/* Stack that has been released may be overwritten. */
	if (*sp != old_sp)
		for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++)
			if (frame->saved[reg] > *sp &&
			    (old_sp == UNKNOWN_DEPTH || frame->saved[reg] <= old_sp))
				frame->saved[reg] = 0;
	return is_realigned(*sp) ? base_register(architecture, frame) != NO_REGISTER
				 : *sp >= architecture->word_size;
}

static bool is_recoverable(const struct x86_frame *frame, unsigned reg)
{
	return frame->saved[reg] || frame->intact >> reg & 1;
}

bool x86_merge(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
	       const struct x86_frame *other)
{
	if (frame->is_outermost || other->is_outermost)
		return frame->is_outermost == other->is_outermost;
	if (x86_has_frame_pointer(architecture, frame) !=
	    x86_has_frame_pointer(architecture, other))
		return false;
	for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
		bool was_recoverable = is_recoverable(frame, reg) && is_recoverable(other, reg);
		bool was_saved = frame->saved[reg] || other->saved[reg];

		if (frame->depth[reg] != other->depth[reg])
			frame->depth[reg] = UNKNOWN_DEPTH;
		if (frame->saved[reg] != other->saved[reg])
			frame->saved[reg] = 0;
		frame->intact &= other->intact | ~(1U << reg);
		if ((was_recoverable || was_saved) && !is_recoverable(frame, reg))
			return false;
	}
	return base_register(architecture, frame) != NO_REGISTER;
}

struct x86_frame x86_layout_only(const struct sp_unwind_architecture *architecture,
				 const struct x86_frame *frame)
{
	unsigned base = base_register(architecture, frame);
	struct x86_frame layout = *frame;

	for (unsigned reg = 0; reg < GENERAL_REGISTERS; reg++) {
		if (reg != base && reg != architecture->sp &&
		    reg != anchor_register(architecture, frame))
			layout.depth[reg] = UNKNOWN_DEPTH;
		if (layout.saved[reg])
			layout.intact &= ~(1U << reg);
	}
	return layout;
}

uint32_t x86_rule_of_frame(struct compiler *compiler, const struct x86_frame *frame,
			   bool follows_clone)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;

	if (frame->is_outermost)
		return rule_of_kind(compiler, SP_RULE_OUTERMOST);

	struct frame_layout layout = { .base = base_register(architecture, frame),
				       .follows_clone = follows_clone };

	layout.size = frame->depth[layout.base];
	layout.anchor = anchor_register(architecture, frame);
	if (is_realigned(layout.size)) {
		layout.size -= frame->saved[architecture->sp];
		layout.loads_cfa = true;
	}
	for (unsigned rest = callee_saved_mask(architecture); rest; rest &= rest - 1) {
		unsigned reg = __builtin_ctz(rest);

		if (frame->saved[reg] && !is_realigned(frame->saved[reg])) {
			layout.saved_at[reg] = -frame->saved[reg];
		} else if (frame->saved[reg] && layout.anchor != NO_REGISTER) {
			layout.saved_at[reg] = frame->depth[layout.anchor] - frame->saved[reg];
			layout.anchored |= 1ULL << reg;
		} else if (!(frame->intact >> reg & 1)) {
			layout.lost |= 1ULL << reg;
		}
	}
	layout.saved_at[architecture->pc] = -architecture->word_size;
	return rule_of_layout(compiler, layout);
}
