/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walks an x86-64 kernel's stacks, whether it unwinds by ORC or by frame pointers. */
#ifndef SPILE_KERNEL_ARCH_X86_KERNEL_FRAMES_H
#define SPILE_KERNEL_ARCH_X86_KERNEL_FRAMES_H

#include <asm/unwind.h>

#include "formats/breakpoints.h"

/* The kernel's own unwinder knows its trampolines and its stacks. */
struct sp_kernel_cursor {
	struct unwind_state state;
};

#define SP_FRAME_IS_MADE (-1)

#define SP_JUMP_SIZE 5

/* At boot the kernel seals an ENDBR that nothing needs, with one of two no-ops by its age. */
static inline bool sp_is_endbr(const u8 *code)
{
	return !memcmp(code, "\xf3\x0f\x1e\xfa", SP_ENDBR_SIZE) ||
	       !memcmp(code, "\x66\x0f\x1f\x00", SP_ENDBR_SIZE) ||
	       !memcmp(code, "\x0f\x1f\x40\xd6", SP_ENDBR_SIZE);
}

/* For code whose address the kernel does not export. */
static inline bool sp_is_in_function(unsigned long address, const char *part_of_name)
{
	char name[32];

	snprintf(name, sizeof(name), "%ps", (void *)address);
	return strstr(name, part_of_name);
}

/* With mitigations a return is a jump to one of several thunks, which is chosen at boot. */
static inline bool sp_is_return_instruction(const u8 *code, unsigned long address)
{
	const u8 ret = 0xc3, jump = 0xe9;
	s32 distance;

	memcpy(&distance, code + 1, sizeof(distance));
	return code[0] == ret ||
	       (code[0] == jump &&
		sp_is_in_function(address + SP_JUMP_SIZE + distance, "_return_thunk"));
}

/* In code with frame pointers: the words above sp before the return address, if that is known. */
static inline int sp_words_before_frame(const struct pt_regs *regs, const u8 *displaced)
{
	static const u8 ftrace_nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	static const u8 move_sp_to_bp[] = { 0x48, 0x89, 0xe5 };
	const u8 push_bp = 0x55, call = 0xe8;
	u8 code[SP_ENDBR_SIZE + sizeof(ftrace_nop) + 1], *next = code;

	if (!sp_read_kernel(code, regs->ip, sizeof(code)))
		return SP_FRAME_IS_MADE;
	if (displaced)
		code[0] = *displaced;
	if (!memcmp(code, move_sp_to_bp, sizeof(move_sp_to_bp)))
		return 1;
	if (sp_is_endbr(next))
		next += SP_ENDBR_SIZE;
	if (*next == call || !memcmp(next, ftrace_nop, sizeof(ftrace_nop)))
		next += sizeof(ftrace_nop);
	return *next == push_bp || sp_is_return_instruction(code, regs->ip) ? 0 : SP_FRAME_IS_MADE;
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
	/* Before 5.16 the unwinder stops at a return address that a kretprobe has replaced. */
	if (unwind_error(state) && sp_is_in_function(*address, "kretprobe_trampoline"))
		return SP_KERNEL_LOST;
	return interrupted ? SP_KERNEL_INTERRUPTED : SP_KERNEL_RETURN_ADDRESS;
}

#endif
