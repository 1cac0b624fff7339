// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Steps through HotSpot's generated code on x86-64.
 *
 * Interpreted frames are linked by rbp. Compiled ones use it for data, but have a fixed size and
 * save it next to the return address. Either may extend its caller's frame for arguments, so the
 * caller's sp is passed in r13 and kept in the frame.
 *
 * An interrupted frame may be half built. Its instructions tell how far it has got.
 */
#include "hotspot_x86.h"

#define MAX_STUB_FRAME_SIZE 4096
#define MAX_SIMPLE_FRAME_SIZE 32
#define ENTRY_BARRIER_COOKIE (~0ULL) /* its stub pushes that before rbp */
#define CALL_STUB_REACH 320	     /* of its code, to either side of its return address */
#define ADAPTER_REACH 2048
#define BARRIER_REACH 1024

#define LEA_R13 0x08246c8d4c /* lea r13, [rsp + 8] */

/* Whether an interrupted frame holds just the return address and rbp. */
static bool has_only_record(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
			    const struct sp_hotspot_blob *blob)
{
	const sp_u64 code = try_word(vm, frame->pc), before = try_word(vm, frame->pc - 4);

	if ((sp_u8)code == POP_RBP || sp_x86_is_move(code, RBP, RSP))
		return true;
	return sp_x86_subtracted(code) &&
	       sp_x86_subtracted(code) + 2ULL * SP_WORD == blob->frame_size &&
	       ((sp_u8)(before >> 24) == PUSH_RBP || sp_x86_is_move(before >> 8, RBP, RSP));
}

/* The stack is aligned at calls, so a frame that is only a return address is not aligned. */
static bool is_aligned(const struct sp_hotspot_frame *frame)
{
	return frame->sp % 16 == 0;
}

bool sp_hotspot_has_whole_frame(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame,
				const struct sp_hotspot_blob *blob)
{
	return is_aligned(frame) && !has_only_record(vm, frame, blob);
}

static bool step_by_size(const struct unwinding *u, sp_u64 size)
{
	return size && follow_record(u, u->frame->sp + size - 2ULL * SP_WORD);
}

/*
 * Compiled code pushes below its frame for a moment: a collector's barrier saves registers around
 * its slow path, and a type check passes arguments. This gives the bytes that it is about to pop.
 */
static sp_u64 pushed_below_frame(const struct sp_hotspot *vm, const struct sp_hotspot_frame *frame)
{
	bool may_call = frame->is_interrupted;
	struct sp_x86_movement next;
	sp_long size = 0;

	for (sp_u64 pc = frame->pc; pc - frame->pc < BARRIER_REACH; pc += next.length) {
		const sp_u64 code = try_word(vm, pc);

		if ((sp_u8)code == POP_RBP || (sp_u8)code == PUSH_RBP)
			return 0;
		next = sp_x86_decode_movement(code);
		if (may_call && ((sp_u8)code == CALL || starts_with(code, CALL_R10, 3))) {
			next.length = (sp_u8)code == CALL ? 5 : 3;
			may_call = false;
		}
		if (!next.length)
			break;
		size += next.popped;
	}
	return size > 0 ? size : 0;
}

static bool step_interrupted_compiled(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	const struct sp_hotspot_frame *frame = u->frame;
	const sp_u64 pushed = blob->frame_size ? pushed_below_frame(u->vm, frame) : 0;

	if (pushed)
		return (frame->sp + pushed) % 16 == 0 && step_by_size(u, blob->frame_size + pushed);
	if (!is_aligned(frame) || !blob->frame_size)
		return return_by_stack(u);
	if (has_only_record(u->vm, frame, blob))
		return follow_record(u, frame->sp);
	if (!step_by_size(u, blob->frame_size))
		return false;
	/* A leaf makes its whole frame first, and then saves rbp in it. */
	if (sp_x86_subtracted(try_word(u->vm, frame->pc - 7)) + SP_WORD == blob->frame_size)
		u->caller->fp = register_of(u->vm, frame, RBP);
	return true;
}

static bool step_compiled(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	if (u->frame->is_interrupted)
		return step_interrupted_compiled(u, blob) &&
		       is_java_return_address(u->vm, u->caller->pc);
	return step_by_size(u, blob->frame_size + pushed_below_frame(u->vm, u->frame)) &&
	       sp_hotspot_heap_of(u->vm, u->caller->pc);
}

/*
 * An adapter into the interpreter sets r13 twice: to the return address's slot while it has the
 * call patched, and then to the caller's sp, before it moves the return address for its arguments.
 */
static bool step_adapter(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	const struct sp_hotspot_frame *frame = u->frame;
	const sp_u64 sender = register_of(u->vm, frame, R13), rax = register_of(u->vm, frame, RAX);
	struct sp_interp_cursor cursor = { .address = blob->address,
					   .left = frame->pc - blob->address };
	sp_u64 window = 0, pc = try_word(u->vm, frame->sp);
	sp_u32 settings = 0;
	bool is_on_top;

	if (cursor.left > ADAPTER_REACH)
		return false;
	while (cursor.left && !sp_interp_failed(u->vm->walk)) {
		window = window >> 8 | (sp_u64)sp_interp_next_byte(u->vm->walk, &cursor) << 56;
		settings += sp_x86_is_move(window >> 40, R13, RSP) || window >> 24 == LEA_R13;
	}
	is_on_top = frame->is_interrupted && is_java_return_address(u->vm, pc);
	if (settings == 1 && !is_on_top && sender - frame->sp <= MAX_STUB_FRAME_SIZE &&
	    is_java_return_address(u->vm, try_word(u->vm, sender)))
		return return_to(u, try_word(u->vm, sender), sender + SP_WORD);
	/* It is in rax while it is moved. */
	if (!is_on_top || (is_aligned(frame) && is_java_return_address(u->vm, rax)))
		pc = rax;
	if (!is_java_return_address(u->vm, pc))
		return false;
	return return_to(u, pc, settings >= 2 ? sender : frame->sp + frame->sp % 16);
}

/* Whether the return address is that of a call into the blob, directly or through r10. */
static bool is_called_from(const struct sp_hotspot *vm, const struct sp_hotspot_blob *blob,
			   sp_u64 address)
{
	const sp_u64 before = try_word(vm, address - SP_WORD);

	if ((sp_u8)(before >> 24) == CALL &&
	    address + (sp_u64)(sp_long)(int)(before >> 32) - blob->address < blob->size)
		return true;
	return before >> 40 == CALL_R10 &&
	       starts_with(try_word(vm, address - 13), MOVE_TO_R10, 2) &&
	       try_word(vm, address - 11) - blob->address < blob->size;
}

/* Most stubs link a frame, but in the others rbp may be that of a frame beyond their caller. */
static bool step_linked_stub(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	const sp_u64 fp = frame_pointer(u->vm, u->frame, MAX_STUB_FRAME_SIZE);

	if (!fp || !follow_record(u, fp))
		return false;
	if (u->caller->pc == ENTRY_BARRIER_COOKIE && follow_record(u, fp + SP_WORD))
		u->caller->fp = try_word(u->vm, fp);
	if (u->frame->is_interrupted && fp == u->frame->sp)
		return is_return_address(u->vm, u->caller->pc);
	if (u->frame->pc - u->vm->call_stub_return + CALL_STUB_REACH < 2ULL * CALL_STUB_REACH &&
	    !sp_hotspot_heap_of(u->vm, u->caller->pc))
		return is_return_address(u->vm, u->caller->pc);
	return is_called_from(u->vm, blob, u->caller->pc);
}

static bool step_interrupted_stub(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	const sp_u64 code = try_word(u->vm, u->frame->pc);

	if (sp_x86_is_move(code, RBP, RSP))
		return follow_record(u, u->frame->sp) && is_return_address(u->vm, u->caller->pc);
	if ((sp_u8)code == PUSH_RBP || (sp_u8)code == RET)
		return return_by_stack(u) && is_return_address(u->vm, u->caller->pc);
	if (step_linked_stub(u, blob))
		return true;
	/* A stub that saves all registers builds its frame slowly, over stale addresses. */
	if (blob->frame_size > MAX_SIMPLE_FRAME_SIZE &&
	    frame_pointer(u->vm, u->frame, blob->frame_size) !=
		    u->frame->sp + blob->frame_size - 2ULL * SP_WORD)
		return false;
	if (blob->frame_size)
		return step_compiled(u, blob);
	return return_by_stack(u) && is_return_address(u->vm, u->caller->pc);
}

static bool step_stub(const struct unwinding *u, const struct sp_hotspot_blob *blob)
{
	const struct sp_hotspot *vm = u->vm;
	const sp_u64 name =
		sp_hotspot_get(vm, blob->address, SP_HOTSPOT_BLOB_NAME) - vm->walk->instance->bias;

	if (name == vm->layout->adapter_name)
		return step_adapter(u, blob);
	if (name == vm->layout->vtable_name)
		return return_by_stack(u) && is_java_return_address(vm, u->caller->pc);
	if (u->frame->is_interrupted)
		return step_interrupted_stub(u, blob);
	if (step_linked_stub(u, blob))
		return true;
	return step_by_size(u, blob->frame_size) &&
	       (sp_hotspot_heap_of(vm, u->caller->pc) || is_return_address(vm, u->caller->pc));
}

static bool step_frame(const struct unwinding *u)
{
	struct sp_hotspot_blob blob;
	sp_u64 fp;

	if (sp_hotspot_is_interpreter(u->vm, u->frame->pc))
		return sp_hotspot_step_interpreted(u);
	if (u->frame->pc == u->vm->call_stub_return) {
		fp = frame_pointer(u->vm, u->frame, MAX_STUB_FRAME_SIZE);
		return fp && follow_record(u, fp);
	}
	if (!sp_hotspot_find_blob(u->vm, u->frame->pc, &blob))
		return false;
	return blob.is_nmethod ? step_compiled(u, &blob) : step_stub(u, &blob);
}

bool sp_hotspot_unwind(struct sp_interp_walk *walk, struct sp_interp_step *step)
{
	const struct sp_hotspot_frame frame = { step->pc, step->sp, SP_INTERP_THIS_FRAME,
						step->is_interrupted };
	const struct sp_hotspot *vm = sp_hotspot_open(walk);

	/* The code may be HotSpot's, and then the frame pointer may skip callers. */
	if (vm->is_unreadable) {
		step->is_lost = true;
		return true;
	}
	if (!sp_hotspot_heap_of(vm, frame.pc))
		return false;
	step->is_lost = !step_frame(&(struct unwinding){ vm, &frame, step }) ||
			sp_interp_failed(walk) || step->sp - frame.sp > MAX_FRAME_SIZE;
	return true;
}
