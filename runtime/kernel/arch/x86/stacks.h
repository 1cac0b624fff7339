/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../stacks.h for x86-64. */
#ifndef SPILE_KERNEL_ARCH_X86_STACKS_H
#define SPILE_KERNEL_ARCH_X86_STACKS_H

#include <asm/vdso.h>

#include "kernel_frames.h"

#define SP_BREAKPOINT 0xcc
#define SP_BREAKPOINT_SIZE 1

static inline u64 sp_address_space_id(const mm_context_t *context)
{
	return context->ctx_id;
}

static inline bool sp_is_vdso(struct vm_area_struct *vma)
{
	const mm_context_t *context = &vma->vm_mm->context;

	return context->vdso_image && vma->vm_start == (unsigned long)context->vdso;
}

static inline const void *sp_vdso_image(const struct vm_area_struct *vma, loff_t *size)
{
	const struct vdso_image *image = vma->vm_mm->context.vdso_image;

	*size = image->size;
	return image->data;
}

/* C libraries set it by a system call, which keeps this copy up to date. */
static inline u64 sp_thread_pointer(const struct task_struct *task)
{
	return task->thread.fsbase;
}

static inline void sp_load_i386_registers(struct sp_unwind_walk *walk, const struct pt_regs *regs)
{
	sp_u64 *to = walk->registers;

	walk->machine = SP_UNWIND_I386;
	to[SP_I386_AX] = (u32)regs->ax;
	to[SP_I386_CX] = (u32)regs->cx;
	to[SP_I386_DX] = (u32)regs->dx;
	to[SP_I386_BX] = (u32)regs->bx;
	to[SP_I386_SP] = (u32)regs->sp;
	to[SP_I386_BP] = (u32)regs->bp;
	to[SP_I386_SI] = (u32)regs->si;
	to[SP_I386_DI] = (u32)regs->di;
	to[SP_I386_IP] = (u32)regs->ip;
}

static inline void sp_load_registers(struct sp_unwind_walk *walk, struct pt_regs *regs)
{
	sp_u64 *to = walk->registers;

	walk->tag_bits = 0;
	if (!user_64bit_mode(regs)) {
		sp_load_i386_registers(walk, regs);
		return;
	}
	walk->machine = SP_UNWIND_X86_64;
	to[SP_X86_64_AX] = regs->ax;
	to[SP_X86_64_DX] = regs->dx;
	to[SP_X86_64_CX] = regs->cx;
	to[SP_X86_64_BX] = regs->bx;
	to[SP_X86_64_SI] = regs->si;
	to[SP_X86_64_DI] = regs->di;
	to[SP_X86_64_BP] = regs->bp;
	to[SP_X86_64_SP] = regs->sp;
	to[SP_X86_64_R8] = regs->r8;
	to[SP_X86_64_R9] = regs->r9;
	to[SP_X86_64_R10] = regs->r10;
	to[SP_X86_64_R11] = regs->r11;
	to[SP_X86_64_R12] = regs->r12;
	to[SP_X86_64_R13] = regs->r13;
	to[SP_X86_64_R14] = regs->r14;
	to[SP_X86_64_R15] = regs->r15;
	to[SP_X86_64_IP] = regs->ip;
}

/*
 * Newer kernels' return trampoline saves rax, rcx and r11, makes a system call, restores two and
 * returns through the slot of the first. This is how many bytes it has pushed at `offset`.
 */
static inline unsigned int sp_trampoline_pushed(unsigned int offset)
{
	static const u8 words[] = { 0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 1 };

	return offset < ARRAY_SIZE(words) ? words[offset] * sizeof(u64) : 0;
}

#define SP_TRAMPOLINE_PUSH 0x50	    /* its first byte, where older kernels have a breakpoint */
#define SP_TRAMPOLINE_RESUMES_AT 13 /* after the system call */

static inline bool sp_is_opcode_at(struct sp_context *c, u64 address, u8 opcode)
{
	u8 byte;

	return sp_read_user(c, &byte, address, 1) && byte == opcode;
}

static inline bool sp_is_in_system_call_trampoline(struct sp_context *c, u64 pc)
{
	struct sp_mapping mapping;

	return sp_trampoline_pushed(offset_in_page(pc)) &&
	       sp_find_mapping(c, pc, &mapping) == SP_UNWIND_CONTINUES && !mapping.object &&
	       mapping.end - mapping.start == PAGE_SIZE &&
	       sp_is_opcode_at(c, mapping.start, SP_TRAMPOLINE_PUSH);
}

/* The function has returned, so the stack starts in its caller. */
static inline void sp_leave_return_trampoline(struct sp_context *c, struct sp_unwind_walk *walk)
{
	const struct sp_unwind_architecture *architecture = &sp_unwind_architectures[walk->machine];
	u64 *pc = &walk->registers[architecture->pc], *sp = &walk->registers[architecture->sp];
	const u32 word_size = architecture->word_size;
	u64 caller = 0, pushed = 0;

	if (sp_is_in_system_call_trampoline(c, *pc))
		pushed = sp_trampoline_pushed(offset_in_page(*pc));
	else if (offset_in_page(*pc) > SP_BREAKPOINT_SIZE)
		return;
	caller = sp_replaced_return_address(*sp + pushed - word_size);
	/* Within its system call, the kernel takes the pushed words off for a while. */
	if (!caller && pushed && (caller = sp_replaced_return_address(*sp - word_size)))
		pushed = 0;
	if (!caller && offset_in_page(*pc) >= SP_TRAMPOLINE_RESUMES_AT)
		sp_read_user(c, &caller, *sp + pushed - word_size, word_size);
	if (!caller)
		return;
	*pc = caller;
	*sp += pushed;
	walk->first_flags = 0;
}

/*
 * Newer kernels turn a probed nop into a call to a trampoline, which saves three registers and
 * makes a system call. A 5-byte nop becomes the call. A 10-byte one first steps over the red zone.
 */
#define SP_CALL_SIZE 5
#define SP_RED_ZONE 128
#define SP_SKIP_RED_ZONE "\x48\x8d\x64\x24\x80" /* lea -128(%rsp), %rsp */
#define SP_SKIP_RED_ZONE_SIZE 5
#define SP_NOP_TRAMPOLINE                                                                          \
	"\x51\x41\x53\x50"		       /* push %rcx; push %r11; push %rax */               \
	"\x48\xc7\xc0\x50\x01\x00\x00\x0f\x05" /* mov $__NR_uprobe, %rax; syscall */               \
	"\x58\x41\x5b\x59"		       /* pop %rax; pop %r11; pop %rcx */
#define SP_NOP_TRAMPOLINE_RET 17	       /* the offset of its return instruction */
#define SP_RET_AND_POP 0xc2
#define SP_CALL 0xe8

static inline bool sp_is_nop_trampoline(struct sp_context *c, u64 address, bool *skips_red_zone)
{
	u8 code[SP_NOP_TRAMPOLINE_RET + 1];

	if (!PAGE_ALIGNED(address) || !sp_read_user(c, code, address, sizeof(code)))
		return false;
	*skips_red_zone = code[SP_NOP_TRAMPOLINE_RET] == SP_RET_AND_POP;
	return !memcmp(code, SP_NOP_TRAMPOLINE, SP_NOP_TRAMPOLINE_RET);
}

static inline bool sp_is_about_to_call_nop_trampoline(struct sp_context *c, u64 pc)
{
	struct {
		u8 skip[SP_SKIP_RED_ZONE_SIZE], opcode;
		s32 distance;
	} __packed code;
	bool skips_red_zone;

	return sp_read_user(c, &code, pc - sizeof(code.skip), sizeof(code)) &&
	       !memcmp(code.skip, SP_SKIP_RED_ZONE, sizeof(code.skip)) && code.opcode == SP_CALL &&
	       sp_is_nop_trampoline(c, pc + SP_CALL_SIZE + code.distance, &skips_red_zone);
}

/* The stack starts at the probed nop. */
static inline void sp_leave_nop_trampoline(struct sp_context *c, struct sp_unwind_walk *walk)
{
	static const u8 saved[] = { SP_X86_64_CX, SP_X86_64_R11, SP_X86_64_AX };
	/* How many of those are on the stack, by offset. */
	static const u8 counts[SP_NOP_TRAMPOLINE_RET + 1] = {
		[1] = 1, [3] = 2, [4] = 3, [11] = 3, [13] = 3, [14] = 2, [16] = 1
	};
	u64 *pc = &walk->registers[SP_X86_64_IP], *sp = &walk->registers[SP_X86_64_SP];
	u64 words[ARRAY_SIZE(saved) + 1];
	bool skips_red_zone;

	if (walk->machine != SP_UNWIND_X86_64)
		return;
	if (offset_in_page(*pc) < ARRAY_SIZE(counts) &&
	    sp_is_nop_trampoline(c, *pc & PAGE_MASK, &skips_red_zone)) {
		const u32 count = counts[offset_in_page(*pc)];

		if (!sp_read_user(c, words, *sp, (count + 1) * sizeof(u64)))
			return;
		for (u32 i = 0; i < count; i++)
			walk->registers[saved[i]] = words[count - 1 - i];
		*pc = words[count] - SP_CALL_SIZE;
		*sp += (count + 1) * sizeof(u64);
	} else {
		skips_red_zone = current->utask && sp_is_about_to_call_nop_trampoline(c, *pc);
	}
	if (skips_red_zone) {
		*pc -= SP_SKIP_RED_ZONE_SIZE;
		*sp += SP_RED_ZONE;
	}
}

/* The kernel emulates a probed push or call, and updates the sp before the pc. */
static inline bool sp_is_half_pushed(struct sp_context *c, struct pt_regs *regs)
{
	unsigned long top = 0;

	if (!sp_read_user(c, &top, regs->sp, sp_word_size(regs)))
		return false;
	if (top == regs->ip)
		return true;
	/* A push leaves a copy of a general register; in pt_regs those end with di. */
	for (u32 offset = 0; offset <= offsetof(struct pt_regs, di); offset += sizeof(long))
		if (regs_get_register(regs, offset) == top)
			return sp_is_opcode_at(c, regs->ip, SP_BREAKPOINT);
	return false;
}

static inline struct sp_trap_correction sp_trap_correction(struct sp_context *c,
							   struct pt_regs *regs)
{
	if (regs == sp_event_of(c)->regs || sp_is_in_system_call(regs))
		return (struct sp_trap_correction){};
	if (sp_is_half_pushed(c, regs))
		return (struct sp_trap_correction){ .sp = sp_word_size(regs) };
	/* Between the trap and its handler, the pc is one past the instruction's start. */
	if (sp_is_opcode_at(c, regs->ip - SP_BREAKPOINT_SIZE, SP_BREAKPOINT))
		return (struct sp_trap_correction){ .pc = -SP_BREAKPOINT_SIZE };
	return (struct sp_trap_correction){};
}

#endif
