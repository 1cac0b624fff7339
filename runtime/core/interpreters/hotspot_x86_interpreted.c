// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the frame of HotSpot's interpreter on x86-64, also while it enters or leaves a method. */
#include "hotspot_x86.h"

#define MAX_ARGUMENTS_SIZE 4096
#define ENTRY_REACH 48 /* from taking the return address to pushing it again */
#define EXIT_REACH 48  /* from `leave` to the jump to the caller */
#define RETURN_REACH 9 /* of a return's first instructions, around clearing the last sp */

#define JUMP_TO_REGISTER 0xe0ff
#define JUMP_BY_RBX 0xa3ff		   /* jmp [rbx + disp32] */
#define RETURN_TO_R13 0xc35541		   /* push r13; ret */
#define SET_THREAD_FLAG 0x87c641	   /* mov byte [r15 + disp32], imm8 */
#define CLEAR_LAST_SP 0xf045c748	   /* mov qword [rbp - 16], 0 */
#define TAKE_RETURN_ADDRESS 0xf8cc748d4c58 /* pop rax; lea r14, [rsp + rcx * 8 - 8] */
#define PUSH_FRAME_RECORD 0x5550	   /* push rax; push rbp */

/* The interpreter returns by `leave; pop A; mov rsp, B`, and then jumps to A. */
static bool step_after_leave(const struct unwinding *u, sp_u64 next)
{
	const struct sp_hotspot_frame *frame = u->frame;
	const sp_u64 pop = next + (starts_with(try_word(u->vm, next), SET_THREAD_FLAG, 3) ? 8 : 0);
	const sp_u32 is_high = (sp_u8)try_word(u->vm, pop) == REX_B;
	const sp_u64 code = try_word(u->vm, pop + is_high);

	for (sp_u32 sender = 0; (code & 0xf8) == POP && sender < 16; sender++)
		if (sp_x86_is_move(code >> 8, RSP, sender))
			return return_to(u,
					 frame->pc <= pop ? try_word(u->vm, frame->sp)
							  : register_of(u->vm, frame,
									(code & 7) + 8 * is_high),
					 register_of(u->vm, frame, sender));
	return false;
}

/* Whether the frame is past that `leave`, and not past the jump. */
static bool step_from_exit(const struct unwinding *u)
{
	const struct sp_hotspot_frame *frame = u->frame;

	for (sp_u32 distance = 1; distance <= EXIT_REACH; distance++) {
		const sp_u64 code = try_word(u->vm, frame->pc - distance);

		/* An indirect jump, or a return, that has ended. */
		if ((distance >= 2 && starts_with(code & ~0x700ULL, JUMP_TO_REGISTER, 2)) ||
		    (distance >= 3 && starts_with(code, RETURN_TO_R13, 3)) ||
		    (distance >= 6 && starts_with(code, JUMP_BY_RBX, 2)))
			return false;
		if ((sp_u8)code == LEAVE && step_after_leave(u, frame->pc - distance + 1))
			return true;
	}
	return false;
}

/*
 * While r13 points into the stack, and not at a bytecode, a method is being entered. Its entry
 * takes the return address into rax, makes room for its locals, and only then links its frame.
 */
static bool step_from_entry(const struct unwinding *u)
{
	const struct sp_hotspot_frame *frame = u->frame;
	const sp_u64 top = try_word(u->vm, frame->sp);
	sp_u64 sender = register_of(u->vm, frame, R13);

	/* A method handle's linker drops its last argument, which leaves r13 behind. */
	if (frame->sp - sender <= 2ULL * SP_WORD)
		sender = frame->sp;
	if (sender - frame->sp > MAX_FRAME_SIZE)
		return false;
	for (sp_u32 distance = 1; distance <= ENTRY_REACH; distance++) {
		const sp_u64 code = try_word(u->vm, frame->pc - distance);

		if (starts_with(code, TAKE_RETURN_ADDRESS, 6))
			return return_to(u, register_of(u->vm, frame, RAX), sender);
		if (!starts_with(code, PUSH_FRAME_RECORD, 2) ||
		    !sp_x86_is_move(code >> 16, RBP, RSP))
			continue;
		if (distance == 1)
			return return_to(u, top, sender);
		return follow_record(u,
				     distance == 2 ? frame->sp : register_of(u->vm, frame, RBP)) &&
		       set_caller(u, u->caller->pc, sender, u->caller->fp);
	}
	/* A caller sets r13 before its last sp, and has not left until then. */
	if (sp_hotspot_is_interpreter(u->vm, top) &&
	    !try_word(u->vm, register_of(u->vm, frame, RBP) - SP_HOTSPOT_LAST_SP))
		return false;
	return sender - frame->sp <= MAX_ARGUMENTS_SIZE && is_java_return_address(u->vm, top) &&
	       return_to(u, top, sender);
}

/* Whether a callee has just returned. The stack and r13 are still as that left them. */
static bool is_resuming(const struct sp_hotspot *vm, sp_u64 pc)
{
	for (sp_u32 distance = 0; distance <= 2 * RETURN_REACH; distance++)
		if (try_word(vm, pc + RETURN_REACH - distance) == CLEAR_LAST_SP)
			return true;
	return false;
}

/* In each case the frame pointer is another frame's, or the frame has no method yet. */
static bool step_between_methods(const struct unwinding *u)
{
	return u->frame->is_interrupted &&
	       (step_from_exit(u) || (!is_resuming(u->vm, u->frame->pc) && step_from_entry(u)));
}

/*
 * A frame has a last sp just while it is calling a method. That tells it from a frame further out
 * that rbp still points to, as when an exception has removed a frame, and from the empty frames
 * that deoptimization is yet to fill.
 */
static bool is_own_frame(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
			 sp_u64 fp)
{
	const bool is_calling = try_word(vm, fp - SP_HOTSPOT_LAST_SP);

	if (!frame->is_interrupted)
		return is_calling != follows_call(vm, frame->pc);
	return !is_calling || is_resuming(vm, frame->pc);
}

sp_u64 sp_hotspot_interpreted_frame(const struct sp_hotspot *vm,
				    const struct sp_hotspot_frame *frame)
{
	struct sp_interp_step caller;
	sp_u64 fp;

	if (step_between_methods(&(struct unwinding){ vm, frame, &caller }))
		return 0;
	fp = frame_pointer(vm, frame, MAX_FRAME_SIZE);
	return fp && fp - frame->sp >= SP_HOTSPOT_BCP && is_own_frame(vm, frame, fp) ? fp : 0;
}

bool sp_hotspot_step_interpreted(const struct unwinding *u)
{
	sp_u64 fp;

	if (!step_between_methods(u)) {
		fp = frame_pointer(u->vm, u->frame, MAX_FRAME_SIZE);
		/* The slot for the last sp is the second to be pushed. */
		if (!fp ||
		    (fp - u->frame->sp >= SP_HOTSPOT_LAST_SP &&
		     !is_own_frame(u->vm, u->frame, fp)) ||
		    !follow_record(u, fp))
			return false;
		u->caller->sp = try_word(u->vm, fp - SP_HOTSPOT_SENDER_SP);
	}
	return sp_hotspot_heap_of(u->vm, u->caller->pc);
}
