/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that backtraces know about x86: registers, the vDSO, and the code that uprobes plant. */
#ifndef SPILE_KERNEL_STACKS_X86_H
#define SPILE_KERNEL_STACKS_X86_H

#include <linux/mm.h>
#include <linux/ptrace.h>
#include <asm/vdso.h>

#include "../../core/unwind/walk.h"

#define SP_BREAKPOINT 0xcc
#define SP_BREAKPOINT_SIZE 1

/* Never used for a second address space, not even across exec. */
static inline u64 sp_address_space_id(const struct mm_struct *mm)
{
	return mm->context.ctx_id;
}

static inline bool sp_has_vdso(const struct mm_struct *mm)
{
	return mm->context.vdso_image;
}

static inline bool sp_is_vdso(const struct vm_area_struct *vma)
{
	return sp_has_vdso(vma->vm_mm) && vma->vm_start == (unsigned long)vma->vm_mm->context.vdso;
}

static inline const void *sp_vdso_image(const struct mm_struct *mm, loff_t *size)
{
	const struct vdso_image *image = mm->context.vdso_image;

	*size = image->size;
	return image->data;
}

static inline bool sp_is_in_system_call(const struct pt_regs *regs)
{
	return (long)regs->orig_ax >= 0;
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
 * returns through the place of the first. This is how many bytes it has pushed at `offset`.
 */
static inline unsigned int sp_trampoline_pushed(unsigned int offset)
{
	static const u8 words[] = { 0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 1 };

	return offset < ARRAY_SIZE(words) ? words[offset] * sizeof(u64) : 0;
}

#define SP_TRAMPOLINE_PUSH 0x50	    /* its first byte, where older kernels have a breakpoint */
#define SP_TRAMPOLINE_RESUMES_AT 13 /* after the system call */

#endif
