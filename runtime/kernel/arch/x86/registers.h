/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../registers.h for x86-64. */
#ifndef SPILE_KERNEL_ARCH_X86_REGISTERS_H
#define SPILE_KERNEL_ARCH_X86_REGISTERS_H

#include <asm/fpu/api.h>
#include <asm/msr.h>

enum sp_register_number {
	SP_AX,
	SP_DX,
	SP_CX,
	SP_BX,
	SP_SI,
	SP_DI,
	SP_BP,
	SP_SP,
	SP_R8,
	SP_R9,
	SP_R10,
	SP_R11,
	SP_IP = 16,
	SP_FIRST_VECTOR,
	SP_LAST_VECTOR = 32,
	SP_FS_BASE = 58,
	SP_GS_BASE,
};

#define SP_RESULT_REGISTER SP_AX

static const struct sp_saved_register sp_saved_registers[] = {
	SP_SAVED(ax, "rax", "ax", "eax"),
	SP_SAVED(dx, "rdx", "dx", "edx"),
	SP_SAVED(cx, "rcx", "cx", "ecx"),
	SP_SAVED(bx, "rbx", "bx", "ebx"),
	SP_SAVED(si, "rsi", "si", "esi"),
	SP_SAVED(di, "rdi", "di", "edi"),
	SP_SAVED(bp, "rbp", "bp", "ebp"),
	SP_SAVED(sp, "rsp", "sp", "esp"),
	SP_SAVED(r8, "r8"),
	SP_SAVED(r9, "r9"),
	SP_SAVED(r10, "r10"),
	SP_SAVED(r11, "r11"),
	SP_SAVED(r12, "r12"),
	SP_SAVED(r13, "r13"),
	SP_SAVED(r14, "r14"),
	SP_SAVED(r15, "r15"),
	SP_SAVED(ip, "rip", "ip", "eip"),
	SP_SAVED(flags, "rflags", "flags", "eflags"),
	SP_SAVED(orig_ax, "orig_rax", "orig_ax", "orig_eax"),
	SP_SAVED(cs, "cs", "xcs"),
	SP_SAVED(ss, "ss", "xss"),
};

static inline struct sp_register_set sp_register_set_of(struct pt_regs *regs)
{
	return (struct sp_register_set){ sp_saved_registers, ARRAY_SIZE(sp_saved_registers),
					 SP_IP };
}

#define SP_REGISTER_ARGUMENTS 6

static inline unsigned int sp_register_arguments(unsigned int word_size, unsigned int regparm)
{
	return word_size == 8 ? SP_REGISTER_ARGUMENTS : regparm;
}

static inline unsigned int sp_argument_register(unsigned int word_size, unsigned int index)
{
	static const u8 wide[SP_REGISTER_ARGUMENTS] = { SP_DI, SP_SI, SP_DX, SP_CX, SP_R8, SP_R9 };
	static const u8 narrow[SP_MOST_REGPARM] = { SP_AX, SP_DX, SP_CX };

	return word_size == 8 ? wide[index] : narrow[index];
}

#define SP_GO_REGISTER_ARGUMENTS 9

static inline unsigned int sp_go_argument_register(unsigned int index)
{
	static const u8 registers[SP_GO_REGISTER_ARGUMENTS] = { SP_AX, SP_BX, SP_CX,  SP_DI, SP_SI,
								SP_R8, SP_R9, SP_R10, SP_R11 };

	return registers[index];
}

static inline bool sp_is_thread_pointer(u64 number)
{
	return number == SP_FS_BASE || number == SP_GS_BASE;
}

#ifndef SP_HAVE_RDMSRQ
#define rdmsrq_safe rdmsrl_safe
#endif

/* A program may change its thread pointer without the kernel's knowledge. */
static inline unsigned long sp_thread_pointer(unsigned int number)
{
	u64 base = 0;

	rdmsrq_safe(number == SP_FS_BASE ? MSR_FS_BASE : MSR_KERNEL_GS_BASE, &base);
	return base;
}

static inline bool sp_is_vector(u64 number)
{
	return number >= SP_FIRST_VECTOR && number <= SP_LAST_VECTOR;
}

#define SP_VECTOR_CASE(n)                                                                          \
	case SP_FIRST_VECTOR + (n):                                                                \
		asm volatile("movq %%xmm" #n ", %0" : "=r"(bits));                                 \
		break

static inline const union fpregs_state *sp_saved_fpu_state(void)
{
#ifdef SP_HAVE_THREAD_FPU
	const struct fpu *fpu = &current->thread.fpu;
#else
	/* As x86_task_fpu(), which is not exported under CONFIG_X86_DEBUG_FPU. */
	const struct fpu *fpu = (const struct fpu *)(current + 1);
#endif
#ifdef SP_HAVE_FPSTATE
	return &fpu->fpstate->regs;
#else
	return &fpu->state;
#endif
}

static inline u64 sp_saved_vector(unsigned int index)
{
	const union fpregs_state *state = sp_saved_fpu_state();

	/* XSAVE does not write registers that are all zero; it clears their bit instead. */
	if (boot_cpu_has(X86_FEATURE_XSAVE) && !(state->xsave.header.xfeatures & XFEATURE_MASK_SSE))
		return 0;
	return ((const u64 *)state->fxsave.xmm_space)[2 * index];
}

static inline u64 sp_live_vector(unsigned int number)
{
	u64 bits = 0;

	switch (number) {
		SP_VECTOR_CASE(0);
		SP_VECTOR_CASE(1);
		SP_VECTOR_CASE(2);
		SP_VECTOR_CASE(3);
		SP_VECTOR_CASE(4);
		SP_VECTOR_CASE(5);
		SP_VECTOR_CASE(6);
		SP_VECTOR_CASE(7);
		SP_VECTOR_CASE(8);
		SP_VECTOR_CASE(9);
		SP_VECTOR_CASE(10);
		SP_VECTOR_CASE(11);
		SP_VECTOR_CASE(12);
		SP_VECTOR_CASE(13);
		SP_VECTOR_CASE(14);
		SP_VECTOR_CASE(15);
	}
	return bits;
}

/* With TIF_NEED_FPU_LOAD the CPU may hold another task's registers, and this one's are in memory.
 */
static inline u64 sp_user_vector(unsigned int number)
{
	unsigned long flags;
	u64 bits;

	local_irq_save(flags);
	bits = test_thread_flag(TIF_NEED_FPU_LOAD) ? sp_saved_vector(number - SP_FIRST_VECTOR)
						   : sp_live_vector(number);
	local_irq_restore(flags);
	return bits;
}

#endif
