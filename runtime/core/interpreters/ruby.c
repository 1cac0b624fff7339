// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker of CRuby's frames. Each thread and fiber has an execution context. Newer releases hide
 * the variable that names it, but the loop has it on the C stack, next to a tag that it points to.
 */
#include "ruby.h"

enum {
	CONTEXT_STACK,
	CONTEXT_WORDS,
	CONTEXT_FRAME,
	CONTEXT_TAG,
	CONTEXT_FIELDS
};
static const sp_u16 context_offsets[CONTEXT_FIELDS] = { 0, 8, 16, 24 };
enum {
	FRAME_PC,
	FRAME_ISEQ,
	FRAME_ENVIRONMENT,
	FRAME_FIELDS
};
static const sp_u16 frame_offsets[FRAME_FIELDS] = { 0, 16, 32 };

/* The flags that an environment pointer points to. */
#define CALLED_FROM_C 0x20 /* VM_FRAME_FLAG_FINISH */
#define IS_C_FRAME 0x80
#define KIND_MASK 0x7fff0001
#define KIND_C_METHOD 0x55550001
#define KIND_RESCUE 0x78880001
#define METHOD_ENTRY_BELOW 16 /* bytes */

/* What YJIT's code has pushed on x86-64, and its stubs in addition. */
#define YJIT_FRAME 24
#define YJIT_STUB_FRAME 48

#define MAX_SEARCHED_WORDS 512
/* How far beyond a truncated stack a tag may lie. No thread's or fiber's stack is that small. */
#define TAG_REACH 0x8000
#define ARM64_CONTEXT_REGISTER 20 /* in YJIT's code */

static bool is_own_context(struct sp_interp_walk *walk, sp_u64 context,
			   sp_u64 fields[CONTEXT_FIELDS])
{
	const struct sp_native_stack *native = &walk->native;
	const sp_u64 low = native->stack_pointers[native->first];
	const sp_u64 high = native->is_complete
				    ? native->stack_pointers[native->depth]
				    : native->stack_pointers[native->depth - 1] + TAG_REACH;

	if (!sp_interp_may_be_pointer(context) || (context >= low && context < high))
		return false;
	sp_interp_fields(walk, context, context_offsets, CONTEXT_FIELDS, fields);
	return sp_interp_guessed(
		walk, fields[CONTEXT_TAG] >= low && fields[CONTEXT_TAG] < high &&
			      fields[CONTEXT_STACK] && !(fields[CONTEXT_WORDS] >> 32) &&
			      (fields[CONTEXT_FRAME] - fields[CONTEXT_STACK]) / sizeof(sp_u64) <
				      fields[CONTEXT_WORDS]);
}

static sp_u64 search_context(struct sp_interp_walk *walk, sp_u64 fields[CONTEXT_FIELDS])
{
	const struct sp_native_stack *native = &walk->native;
	const sp_u32 level = sp_interp_next_loop(walk, 0);
	const sp_u32 number =
		walk->machine == SP_UNWIND_X86_64 ? SP_X86_64_R12 : ARM64_CONTEXT_REGISTER;
	sp_u64 value;
	sp_u32 count;

	/* Generated code may have ended the native stack before the loop. */
	if (level == native->depth)
		return sp_interp_register(walk, level - 1, number, &value) &&
				       is_own_context(walk, value, fields)
			       ? value
			       : 0;
	for (sp_u32 i = 0; i < MAX_SEARCHED_WORDS; i++) {
		const sp_u64 slot = native->stack_pointers[level] + i * sizeof(sp_u64);

		if (slot >= native->stack_pointers[native->depth])
			break;
		value = sp_interp_word(walk, slot);
		if (!sp_interp_guessed(walk, true))
			break;
		if (is_own_context(walk, value, fields))
			return value;
	}
	count = sp_interp_saved_pointers(walk, level, walk->scratch);
	while (count--)
		if (is_own_context(walk, walk->scratch[count], fields))
			return walk->scratch[count];
	return 0;
}

/* True if the next frame is only the rest of this one, which is a rescue or ensure clause. */
static bool add_frame(struct sp_interp_walk *walk, struct sp_interp_calls *calls, sp_u64 frame,
		      bool has_pc, bool is_hidden)
{
	const struct sp_ruby_layout *layout = walk->layout;
	sp_u64 fields[FRAME_FIELDS], flags;

	sp_interp_fields(walk, frame, frame_offsets, FRAME_FIELDS, fields);
	flags = sp_interp_word(walk, fields[FRAME_ENVIRONMENT]);
	if ((flags & KIND_MASK) == KIND_C_METHOD && layout->symbols.address) {
		const sp_u64 entry =
			sp_interp_word(walk, fields[FRAME_ENVIRONMENT] - METHOD_ENTRY_BELOW);

		sp_interp_add(walk, &(struct sp_interp_site){ .code = entry, .extra = 1 });
	}
	if (flags & IS_C_FRAME || !fields[FRAME_ISEQ] || (has_pc && !fields[FRAME_PC]))
		return false;
	if (!has_pc)
		fields[FRAME_PC] = 0;
	if (!is_hidden)
		sp_interp_add(walk, &(struct sp_interp_site){ .code = fields[FRAME_ISEQ],
							      .position = fields[FRAME_PC] });
	if (flags & CALLED_FROM_C)
		sp_interp_end_call(walk, calls);
	return layout->parent && (flags & KIND_MASK) == KIND_RESCUE;
}

static void add_frames(struct sp_interp_walk *walk, struct sp_interp_calls *calls,
		       const sp_u64 context[CONTEXT_FIELDS])
{
	const struct sp_ruby_layout *layout = walk->layout;
	const sp_u64 top = context[CONTEXT_FRAME];
	/* Frames grow down from the end of the stack, and the first stands for nothing. */
	const sp_u64 dummy = context[CONTEXT_STACK] + context[CONTEXT_WORDS] * sizeof(sp_u64) -
			     layout->frame_size;
	bool is_hidden = false;

	/* A build whose frames have another size would give other frames' names. */
	sp_interp_check(walk,
			layout->frame_size && (sp_u32)(dummy - top) % layout->frame_size == 0);
	for (sp_u64 frame = top; frame < dummy && !sp_interp_failed(walk);
	     frame += layout->frame_size)
		/* Generated code saves the pc only before a call. */
		is_hidden = add_frame(walk, calls, frame,
				      frame != top || walk->native.frames[0].object, is_hidden);
}

static void walk_ruby(struct sp_interp_walk *walk)
{
	const struct sp_native_stack *native = &walk->native;
	struct sp_interp_calls calls = { 0 };
	sp_u64 context[CONTEXT_FIELDS];

	if (native->first >= native->depth ||
	    (native->is_complete && sp_interp_next_loop(walk, 0) == native->depth))
		return;
	if (!is_own_context(walk, sp_interp_hint(walk), context)) {
		const sp_u64 found = search_context(walk, context);

		if (!found)
			return;
		sp_interp_set_hint(walk, found);
	}
	do
		add_frames(walk, &calls, context);
	while (!sp_interp_end_calls(walk, &calls));
}

static bool is_return_to_interpreter(struct sp_interp_walk *walk, sp_u64 pc)
{
	const struct sp_interpreter_segment *text = &walk->instance->table->segments[0];
	sp_u8 code[SP_CODE_SAMPLE];

	if (pc - walk->instance->bias - text->address >= text->size)
		return false;
	sp_interp_read(walk, code, pc - sizeof(code), sizeof(code));
	return sp_unwind_architectures[walk->machine].ends_with_call(code);
}

/* All of YJIT's code runs on one native frame, with the context in r12 and a frame of it in r13. */
static bool unwind_yjit(struct sp_interp_walk *walk, struct sp_interp_step *step)
{
	sp_u64 context, frame;

	if (walk->machine != SP_UNWIND_X86_64 ||
	    !sp_interp_register(walk, SP_INTERP_THIS_FRAME, SP_X86_64_R12, &context) ||
	    !sp_interp_register(walk, SP_INTERP_THIS_FRAME, SP_X86_64_R13, &frame))
		return false;
	if (frame - sp_interp_word(walk, context + context_offsets[CONTEXT_STACK]) >=
	    sp_interp_word(walk, context + context_offsets[CONTEXT_WORDS]) * sizeof(sp_u64))
		return false;
	for (sp_u64 size = YJIT_FRAME; size <= YJIT_FRAME + YJIT_STUB_FRAME;
	     size += YJIT_STUB_FRAME) {
		step->pc = sp_interp_word(walk, step->sp + size);
		if (!is_return_to_interpreter(walk, step->pc))
			continue;
		step->sp += size + sizeof(sp_u64);
		sp_interp_register(walk, SP_INTERP_THIS_FRAME, SP_X86_64_BP, &step->fp);
		return true;
	}
	return false;
}

const struct sp_interp_walker sp_ruby_walker = {
	.layout_size = sizeof(struct sp_ruby_layout),
	.walk = walk_ruby,
	.describe = sp_ruby_describe,
	.unwind = unwind_yjit,
};
