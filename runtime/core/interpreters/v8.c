// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * V8's frames on x86-64. All of them are on the native stack and linked by the frame pointer, so
 * the native walk has found them. One that runs JavaScript starts with its context and its
 * function.
 */
#include "v8.h"

/* The slots of a frame, as distances below its frame pointer. */
#define CONTEXT 8 /* any other kind of frame has an even marker here */
#define FUNCTION 16
#define BYTECODE 32	   /* in interpreted and baseline frames */
#define BYTECODE_OFFSET 40 /* in interpreted ones; from the tagged pointer */

#define BYTECODE_REGISTER SP_X86_64_R12
#define BYTECODE_OFFSET_REGISTER SP_X86_64_R9
#define RELOAD_BYTECODE 0xe0658b4c /* mov r12, [rbp - 32], to which bytecode handlers return */

struct frame {
	sp_u64 pc, sp, fp;
	sp_u64 shared; /* tagged; 0 if it runs no function */
	sp_u32 level;
	bool is_generated, is_interrupted;
};

/* 0 if the frame has not pushed it yet. */
static sp_u64 slot(struct sp_interp_walk *walk, const struct frame *frame, sp_u32 distance)
{
	return frame->fp - distance >= frame->sp ? sp_interp_word(walk, frame->fp - distance) : 0;
}

static sp_u64 find_shared(struct sp_interp_walk *walk, const struct frame *frame)
{
	const sp_u64 function = slot(walk, frame, FUNCTION);
	struct sp_v8_object context, shared;

	if (!sp_v8_is_pointer(function))
		return 0;
	context = sp_v8_object(walk, slot(walk, frame, CONTEXT));
	if (context.type < sp_v8_constant(walk, SP_V8_FIRST_CONTEXT) ||
	    context.type > sp_v8_constant(walk, SP_V8_LAST_CONTEXT))
		return 0;
	shared = sp_v8_field(walk, sp_v8_object(walk, function), SP_V8_FUNCTION_SHARED);
	return sp_interp_check(walk, sp_v8_is(walk, shared, SP_V8_SHARED)) ? shared.address + 1 : 0;
}

/* Adds the function and all that were inlined into it. False if this is not its code. */
static bool add_compiled(struct sp_interp_walk *walk, sp_u64 shared, sp_u64 pc)
{
	struct sp_interp_site site = { shared, pc, sp_v8_inlining_level(0) };
	sp_u32 level = 0, markers = 0;

	/* One marker may be for an inlined function. After two, the code itself is at fault. */
	while (markers < 2 && sp_interp_add_site(walk, &site)) {
		markers += sp_interp_added_marker(walk);
		site.extra = sp_v8_inlining_level(++level);
	}
	return level;
}

/* The frame has the offset only as of its last call. */
static void add_interpreted(struct sp_interp_walk *walk, const struct frame *frame)
{
	const sp_u64 bytecode = slot(walk, frame, BYTECODE);
	const sp_u64 saved = slot(walk, frame, BYTECODE_OFFSET);
	struct sp_interp_site site = { .code = frame->shared };
	sp_u64 offset = saved >> 32, running;

	if (sp_v8_is_pointer(bytecode) && saved && !(sp_u32)saved) {
		if (frame->is_interrupted &&
		    sp_interp_register(walk, frame->level, BYTECODE_REGISTER, &running) &&
		    running == bytecode)
			sp_interp_register(walk, frame->level, BYTECODE_OFFSET_REGISTER, &offset);
		site.position = offset + 1 - sp_v8_constant(walk, SP_V8_BYTECODE_START);
		site.extra = bytecode;
	}
	sp_interp_add_site(walk, &site);
}

static bool returns_to_interpreter(struct sp_interp_walk *walk, sp_u64 address)
{
	return (sp_u32)sp_interp_try_word(walk, address) == RELOAD_BYTECODE;
}

/*
 * Most built-in code has no frame, and nor has a function at its very start and end. The frame is
 * then the caller's, whose return address is usually on top of the stack.
 */
static void add_caller_of_frameless_code(struct sp_interp_walk *walk, const struct frame *frame)
{
	const sp_u64 top = sp_interp_try_word(walk, frame->sp);
	const sp_u64 before = sp_interp_try_word(walk, top - SP_CODE_SAMPLE);

	if (!returns_to_interpreter(walk, top)) {
		if (sp_x86_ends_with_call((const sp_u8 *)&before) &&
		    add_compiled(walk, frame->shared, top))
			return;
		/* Inlined functions may lie between the caller and what has been added. */
		sp_interp_drop_pending(walk);
	}
	add_interpreted(walk, frame);
}

static void add_frame(struct sp_interp_walk *walk, struct frame *frame)
{
	const sp_u64 end = frame->pc + frame->is_interrupted;

	frame->shared = find_shared(walk, frame);
	if (frame->is_generated && frame->shared && add_compiled(walk, frame->shared, end))
		return;
	/* Optimized code knows its function, even when it has no frame. */
	if (frame->is_generated && frame->is_interrupted)
		add_compiled(walk, 0, end);
	if (!frame->shared)
		return;
	if (frame->is_interrupted) {
		add_caller_of_frameless_code(walk, frame);
		return;
	}
	/* Unless it is a copy of the interpreter, the code may have inlined functions. */
	if (frame->is_generated && !returns_to_interpreter(walk, frame->pc))
		sp_interp_add_missing(walk, SP_MISSING_INVALID);
	add_interpreted(walk, frame);
}

static void walk_frames(struct sp_interp_walk *walk)
{
	const struct sp_native_stack *native = &walk->native;

	for (sp_u32 level = native->first; level + 1 < native->depth; level++) {
		const sp_u32 object = native->frames[level].object;
		struct frame frame;

		if ((object && object != walk->instance->object) ||
		    !(native->frames[level + 1].flags & SP_FRAME_BY_FRAME_POINTER))
			continue;
		frame = (struct frame){
			.pc = native->addresses[level],
			.sp = native->stack_pointers[level],
			.fp = native->stack_pointers[level + 1] - 2ULL * SP_WORD,
			.level = level,
			.is_generated = !object,
			.is_interrupted = sp_interp_is_interrupted(walk, level),
		};
		add_frame(walk, &frame);
		/* Interrupted built-in code is mostly a callee of the frame's function. */
		if (!sp_interp_end_frame(walk, level + (frame.is_interrupted && object)))
			return;
	}
}

/* Having this makes the native walk note the sp of generated frames that come before V8's own. */
static bool leave_to_frame_pointer(struct sp_interp_walk *walk, struct sp_interp_step *step)
{
	(void)walk;
	(void)step;
	return false;
}

const struct sp_interp_walker sp_v8_walker = {
	.layout_size = sizeof(struct sp_v8_layout),
	.walk = walk_frames,
	.describe = sp_v8_describe,
	.unwind = leave_to_frame_pointer,
};
