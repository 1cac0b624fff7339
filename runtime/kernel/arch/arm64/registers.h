/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../registers.h for arm64, and for its 32-bit tasks. */
#ifndef SPILE_KERNEL_ARCH_ARM64_REGISTERS_H
#define SPILE_KERNEL_ARCH_ARM64_REGISTERS_H

#include <asm/fpsimd.h>

enum sp_register_number {
	SP_RESULT_REGISTER = 0,
	SP_NARROW_PC = 15,
	SP_WIDE_PC = 32,
	SP_TPIDR_EL0 = 36,
	SP_FIRST_VECTOR = 64,
	SP_LAST_VECTOR = 95,
};

#define SP_WIDE(n) SP_SAVED(regs[n], "x" #n, "r" #n, "w" #n)
#define SP_NARROW(n) SP_SAVED(regs[n], "r" #n, "x" #n)

/* clang-format off */
static const struct sp_saved_register sp_wide_registers[] = {
	SP_WIDE(0), SP_WIDE(1), SP_WIDE(2), SP_WIDE(3), SP_WIDE(4),
	SP_WIDE(5), SP_WIDE(6), SP_WIDE(7), SP_WIDE(8), SP_WIDE(9),
	SP_WIDE(10), SP_WIDE(11), SP_WIDE(12), SP_WIDE(13), SP_WIDE(14),
	SP_WIDE(15), SP_WIDE(16), SP_WIDE(17), SP_WIDE(18), SP_WIDE(19),
	SP_WIDE(20), SP_WIDE(21), SP_WIDE(22), SP_WIDE(23), SP_WIDE(24),
	SP_WIDE(25), SP_WIDE(26), SP_WIDE(27), SP_WIDE(28),
	SP_SAVED(regs[29], "x29", "fp", "w29"), SP_SAVED(regs[30], "x30", "lr", "w30"),
	SP_SAVED(sp, "sp"), SP_SAVED(pc, "pc"), SP_SAVED(pstate, "pstate", "cpsr"),
	SP_SAVED(orig_x0, "orig_x0"),
};

static const struct sp_saved_register sp_narrow_registers[] = {
	SP_NARROW(0), SP_NARROW(1), SP_NARROW(2), SP_NARROW(3), SP_NARROW(4),
	SP_NARROW(5), SP_NARROW(6), SP_NARROW(7), SP_NARROW(8), SP_NARROW(9),
	SP_NARROW(10),
	SP_SAVED(regs[11], "r11", "fp"), SP_SAVED(regs[12], "r12", "ip"),
	SP_SAVED(regs[13], "sp", "r13"), SP_SAVED(regs[14], "lr", "r14"), SP_SAVED(pc, "pc", "r15"),
	SP_SAVED(pstate, "cpsr", "pstate"), SP_SAVED(orig_x0, "orig_r0", "orig_x0"),
};
/* clang-format on */

static inline struct sp_register_set sp_register_set_of(struct pt_regs *regs)
{
	if (compat_user_mode(regs))
		return (struct sp_register_set){ sp_narrow_registers,
						 ARRAY_SIZE(sp_narrow_registers), SP_NARROW_PC };
	return (struct sp_register_set){ sp_wide_registers, ARRAY_SIZE(sp_wide_registers),
					 SP_WIDE_PC };
}

static inline unsigned int sp_register_arguments(unsigned int word_size, unsigned int regparm)
{
	return word_size == 8 ? 8 : 4;
}

static inline unsigned int sp_argument_register(unsigned int word_size, unsigned int index)
{
	return index;
}

#define SP_GO_REGISTER_ARGUMENTS 16

static inline unsigned int sp_go_argument_register(unsigned int index)
{
	return index;
}

static inline bool sp_is_thread_pointer(u64 number)
{
	return number == SP_TPIDR_EL0;
}

static inline unsigned long sp_thread_pointer(unsigned int number)
{
	return is_compat_task() ? current->thread.uw.tp_value : read_sysreg(tpidr_el0);
}

static inline bool sp_is_vector(u64 number)
{
	return number >= SP_FIRST_VECTOR && number <= SP_LAST_VECTOR;
}

#ifndef SP_HAVE_THREAD_GET_CUR_VL
#define thread_get_cur_vl(thread) ((thread)->sve_vl)
#endif

static inline u64 sp_saved_vector(unsigned int index)
{
	struct thread_struct *thread = &current->thread;
#ifdef SP_HAVE_FP_TYPE
	bool is_scalable = thread->fp_type == FP_STATE_SVE;
#else
	bool is_scalable = test_thread_flag(TIF_SVE);
#endif

	if (is_scalable && thread->sve_state)
		return *(u64 *)((char *)thread->sve_state + index * thread_get_cur_vl(thread));
	return thread->uw.fpsimd_state.vregs[index];
}

#define SP_VECTOR_CASE(n)                                                                          \
	case n:                                                                                    \
		asm volatile(".arch_extension fp\n\tfmov %0, d" #n : "=r"(bits));                  \
		break
#define SP_VECTOR_CASES(a, b, c, d)                                                                \
	SP_VECTOR_CASE(a);                                                                         \
	SP_VECTOR_CASE(b);                                                                         \
	SP_VECTOR_CASE(c);                                                                         \
	SP_VECTOR_CASE(d)

static inline u64 sp_live_vector(unsigned int index)
{
	u64 bits = 0;

	switch (index) {
		SP_VECTOR_CASES(0, 1, 2, 3);
		SP_VECTOR_CASES(4, 5, 6, 7);
		SP_VECTOR_CASES(8, 9, 10, 11);
		SP_VECTOR_CASES(12, 13, 14, 15);
		SP_VECTOR_CASES(16, 17, 18, 19);
		SP_VECTOR_CASES(20, 21, 22, 23);
		SP_VECTOR_CASES(24, 25, 26, 27);
		SP_VECTOR_CASES(28, 29, 30, 31);
	}
	return bits;
}

static inline u64 sp_user_vector(unsigned int number)
{
	unsigned long flags;
	u64 bits;

	local_irq_save(flags);
	bits = test_thread_flag(TIF_FOREIGN_FPSTATE) ? sp_saved_vector(number - SP_FIRST_VECTOR)
						     : sp_live_vector(number - SP_FIRST_VECTOR);
	local_irq_restore(flags);
	return bits;
}

#endif
