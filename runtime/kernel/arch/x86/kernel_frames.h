/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walks an x86-64 kernel's stacks, whether it unwinds by ORC or by frame pointers. */
#ifndef SPILE_KERNEL_ARCH_X86_KERNEL_FRAMES_H
#define SPILE_KERNEL_ARCH_X86_KERNEL_FRAMES_H

#include <asm/unwind.h>

/* The kernel's own unwinder knows its trampolines and its stacks. */
struct sp_kernel_cursor {
	struct unwind_state state;
};

#define SP_FRAME_IS_MADE (-1)

/* In code with frame pointers: the words above sp before the return address, if that is known. */
static inline int sp_words_before_frame(const struct pt_regs *regs, const u8 *displaced)
{
	static const u8 end_branch[] = { 0xf3, 0x0f, 0x1e, 0xfa };
	static const u8 ftrace_nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	static const u8 move_sp_to_bp[] = { 0x48, 0x89, 0xe5 };
	const u8 push_bp = 0x55, call = 0xe8, ret = 0xc3;
	u8 code[sizeof(end_branch) + sizeof(ftrace_nop) + 1], *next = code;

	if (!sp_read_kernel(code, regs->ip, sizeof(code)))
		return SP_FRAME_IS_MADE;
	if (displaced)
		code[0] = *displaced;
	if (!memcmp(code, move_sp_to_bp, sizeof(move_sp_to_bp)))
		return 1;
	if (!memcmp(next, end_branch, sizeof(end_branch)))
		next += sizeof(end_branch);
	if (*next == call || !memcmp(next, ftrace_nop, sizeof(ftrace_nop)))
		next += sizeof(ftrace_nop);
	return *next == push_bp || code[0] == ret ? 0 : SP_FRAME_IS_MADE;
}

/*
 * The frame-pointer unwinder skips the caller of a function that has no frame yet, or no longer.
 * Told that ip is 0, as after a call through NULL, it takes the return address from the stack.
 */
static inline bool sp_start_before_frame(struct sp_kernel_cursor *cursor, struct task_struct *task,
					 const struct pt_regs *regs, const struct sp_event *event)
{
	struct pt_regs at_call;
	int words = 0;

	if (!IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER))
		return false;
	if (!event || !(event->flags & SP_EVENT_AT_ENTRY))
		words = sp_words_before_frame(regs, event ? event->displaced : NULL);
	if (words == SP_FRAME_IS_MADE)
		return false;
	at_call = *regs;
	at_call.ip = 0;
	at_call.sp += words * sizeof(long);
	unwind_start(&cursor->state, task, &at_call, NULL);
	return true;
}

static __always_inline void sp_kernel_cursor_start(struct sp_kernel_cursor *cursor,
						   struct task_struct *task, struct pt_regs *regs,
						   const struct sp_event *event)
{
	if (!regs || !sp_start_before_frame(cursor, task, regs, event))
		unwind_start(&cursor->state, task, regs, NULL);
}

static inline enum sp_kernel_step sp_kernel_cursor_next(struct sp_kernel_cursor *cursor,
							unsigned long *address)
{
	struct unwind_state *state = &cursor->state;
	struct pt_regs *interrupted;

	if (unwind_done(state))
		return unwind_error(state) ? SP_KERNEL_LOST : SP_KERNEL_DONE;
	interrupted = unwind_get_entry_regs(state, NULL);
	*address = unwind_get_return_address(state);
	if (interrupted && user_mode(interrupted))
		return SP_KERNEL_DONE;
	/* A kernel thread's stack ends in registers that are all zero. */
	if (!*address)
		return interrupted && !instruction_pointer(interrupted) ? SP_KERNEL_DONE
									: SP_KERNEL_LOST;
	if (!interrupted || !sp_start_before_frame(cursor, state->task, interrupted, NULL))
		unwind_next_frame(state);
	return interrupted ? SP_KERNEL_INTERRUPTED : SP_KERNEL_RETURN_ADDRESS;
}

#endif
