/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../user_calls.h for x86-64 and i386 programs. */
#ifndef SPILE_KERNEL_ARCH_X86_USER_CALLS_H
#define SPILE_KERNEL_ARCH_X86_USER_CALLS_H

#include <asm/text-patching.h>

/* The most arguments that an i386 function is expected to remove as it returns, in bytes. */
#define SP_MOST_POPPED 128
#define SP_LARGE_FUNCTION 0x10000 /* bytes */

static inline unsigned long sp_raw_return_address(struct pt_regs *regs)
{
	return sp_read_task_word(regs, regs->sp);
}

static inline unsigned int sp_return_step(struct pt_regs *regs)
{
	return sp_word_size(regs);
}

/* A return leaves its address, or that of a uretprobe's trampoline, in the slot that it popped. */
static inline unsigned long sp_returned_from(struct pt_regs *regs)
{
	const unsigned int word_size = sp_word_size(regs);
	const unsigned int most_popped = word_size == 4 ? SP_MOST_POPPED : 0;

	for (unsigned int popped = 0; popped <= most_popped; popped += word_size) {
		unsigned long slot = regs->sp - popped - word_size;
		unsigned long address = sp_read_task_word(regs, slot);

		if (address == regs->ip || (!popped && address && PAGE_ALIGNED(address)))
			return slot;
	}
	return 0;
}

/* It loads sp from r8 or ecx, and jumps through dx to the caller of setjmp(). */
static inline bool sp_follows_longjmp(struct pt_regs *regs, unsigned long pc,
				      unsigned long stack_pointer)
{
	return (sp_word_size(regs) == 4 ? regs->cx : regs->r8) == stack_pointer &&
	       abs((long)(regs->dx - pc)) < SP_LARGE_FUNCTION;
}

static inline unsigned long sp_callee_saved_hash(struct pt_regs *regs)
{
	unsigned long hash = sp_hash_register(regs->bx, regs->bp);

	if (sp_word_size(regs) == 4)
		return (u32)sp_hash_register(sp_hash_register(hash, regs->si), regs->di);
	hash = sp_hash_register(sp_hash_register(hash, regs->r12), regs->r13);
	return sp_hash_register(sp_hash_register(hash, regs->r14), regs->r15);
}

static inline bool sp_jump_is_taken(struct pt_regs *regs, u32 opcode)
{
	const unsigned long count = sp_word_size(regs) == 4 ? (u32)regs->cx : regs->cx;
	const bool carry = regs->flags & X86_EFLAGS_CF, zero = regs->flags & X86_EFLAGS_ZF;
	const bool sign = regs->flags & X86_EFLAGS_SF, overflow = regs->flags & X86_EFLAGS_OF;
	const bool holds[] = {
		overflow,
		carry,
		zero,
		carry || zero,
		sign,
		regs->flags & X86_EFLAGS_PF,
		sign != overflow,
		zero || sign != overflow,
	};

	if (opcode == 0xe3) /* jcxz */
		return !count;
	if (opcode >= 0xe0) /* loopne, loope, loop */
		return count != 1 && (opcode == 0xe2 || zero == (opcode & 1));
	return holds[opcode >> 1 & 7] != (opcode & 1);
}

/* Go's assembly functions need not keep it in r14, but it is always in thread-local storage. */
static inline unsigned long sp_goroutine(struct pt_regs *regs, unsigned int place)
{
	const unsigned int word_size = sp_word_size(regs);

	if (!place)
		return word_size == 8 ? regs->r14 : 0;
	return sp_read_task_word(regs, sp_thread_pointer(word_size == 8 ? SP_FS_BASE : SP_GS_BASE) -
					       word_size);
}

static inline bool sp_takes_uprobe(const u8 *code)
{
	return sp_x86_takes_uprobe(code);
}

static inline bool sp_starts_with_uprobe(const u8 *code)
{
	return *code == UPROBE_SWBP_INSN;
}

static inline bool sp_ends_with_call(const u8 *code)
{
	return sp_x86_ends_with_call(code);
}

static inline bool sp_ends_with_direct_call(const u8 *code)
{
	return code[SP_CODE_SAMPLE - CALL_INSN_SIZE] == CALL_INSN_OPCODE;
}

#endif
