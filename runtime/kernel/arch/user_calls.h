/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How an architecture's programs call, jump and return. These run in a uprobe handler, with `regs`
 * at the probed instruction, and may sleep.
 */
#ifndef SPILE_KERNEL_ARCH_USER_CALLS_H
#define SPILE_KERNEL_ARCH_USER_CALLS_H

#include <linux/hash.h>

#include "event.h"
#include "registers.h"
#include "formats/breakpoints.h"
#include "formats/machine.h"

/* sp_read_user() for a provider that may sleep. */
static inline bool sp_read_task(void *to, unsigned long address, size_t size)
{
	static struct sp_context sleeper = { .may_sleep = true };

	return sp_read_user(&sleeper, to, address, size);
}

/* 0 if it cannot be read. */
static inline unsigned long sp_read_task_word(struct pt_regs *regs, unsigned long address)
{
	unsigned long word = 0;

	return sp_read_task(&word, address, sp_word_size(regs)) ? word : 0;
}

/* Sees through another tracer's uretprobe. `stack_pointer` is that of the function's entry. */
static inline unsigned long sp_true_return_address(unsigned long address,
						   unsigned long stack_pointer)
{
	const struct return_instance *newest =
		current->utask ? current->utask->return_instances : NULL;

	/* Its trampoline opens a page. */
	if (unlikely(newest) && PAGE_ALIGNED(address) && newest->stack == stack_pointer)
		return newest->orig_ret_vaddr;
	return address;
}

/* At a function's entry, return or tail call. Another tracer may have put its trampoline there. */
static inline unsigned long sp_raw_return_address(struct pt_regs *regs);
/* How far a return moves the stack pointer, if it removes no arguments. */
static inline unsigned int sp_return_step(struct pt_regs *regs);
/*
 * At a return address: the stack pointer that the callee was entered with. 0 if control has come by
 * a jump and not by a return.
 */
static inline unsigned long sp_returned_from(struct pt_regs *regs);

/* Whether the scratch registers are as glibc's longjmp() leaves them, on its way to that frame. */
static inline bool sp_follows_longjmp(struct pt_regs *regs, unsigned long pc,
				      unsigned long stack_pointer);

static inline void sp_set_position(struct pt_regs *regs, unsigned long pc,
				   unsigned long stack_pointer)
{
	instruction_pointer_set(regs, pc);
	regs->sp = stack_pointer;
}

/* A hash of the callee-saved registers, which the ABI makes equal at a call's entry and exit. */
static inline unsigned long sp_callee_saved_hash(struct pt_regs *regs);

static inline unsigned long sp_hash_register(unsigned long hash, unsigned long value)
{
	return hash * GOLDEN_RATIO_64 + value;
}

/* `opcode` is the condition of a struct sp_exit, and not 0. */
static inline bool sp_jump_is_taken(struct pt_regs *regs, u32 opcode);

/* The places where Go keeps its current goroutine, most likely first. 0 for a place that is void.
 */
#define SP_GOROUTINE_PLACES 2
static inline unsigned long sp_goroutine(struct pt_regs *regs, unsigned int place);

/* `code` has SP_BREAKPOINT_SAMPLE bytes, and for the last two SP_CODE_SAMPLE. */
static inline bool sp_takes_uprobe(const u8 *code);
static inline bool sp_starts_with_uprobe(const u8 *code);
static inline bool sp_ends_with_call(const u8 *code);
static inline bool sp_ends_with_direct_call(const u8 *code);

#ifdef CONFIG_ARM64
#include "arm64/user_calls.h"
#else
#include "x86/user_calls.h"
#endif

#endif
