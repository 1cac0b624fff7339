/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../user_calls.h for AArch64 programs. */
#ifndef SPILE_KERNEL_ARCH_ARM64_USER_CALLS_H
#define SPILE_KERNEL_ARCH_ARM64_USER_CALLS_H

#define SP_FIRST_CALLEE_SAVED 19
#define SP_GOROUTINE_REGISTER 28

static inline unsigned long sp_raw_return_address(struct pt_regs *regs)
{
	return regs->regs[SP_LINK_REGISTER] & ~SP_SIGNATURE_BITS;
}

static inline unsigned int sp_return_step(struct pt_regs *regs)
{
	return 0;
}

/* A return leaves its address, or that of a uretprobe's trampoline, in the link register. */
static inline unsigned long sp_returned_from(struct pt_regs *regs)
{
	const unsigned long link = sp_raw_return_address(regs);

	return link == regs->pc || PAGE_ALIGNED(link) ? regs->sp : 0;
}

/* It changes the link register, so sp_returned_from() has seen it. */
static inline bool sp_follows_longjmp(struct pt_regs *regs, unsigned long pc,
				      unsigned long stack_pointer)
{
	return false;
}

static inline unsigned long sp_callee_saved_hash(struct pt_regs *regs)
{
	unsigned long hash = 0;

	for (unsigned int i = SP_FIRST_CALLEE_SAVED; i < SP_LINK_REGISTER; i++)
		hash = sp_hash_register(hash, regs->regs[i]);
	return hash;
}

static inline bool sp_condition_holds(u64 state, unsigned int condition)
{
	const bool negative = state & PSR_N_BIT, zero = state & PSR_Z_BIT;
	const bool carry = state & PSR_C_BIT, overflow = state & PSR_V_BIT;
	const bool holds[] = {
		zero,
		carry,
		negative,
		overflow,
		carry && !zero,
		negative == overflow,
		negative == overflow && !zero,
	};

	return condition / 2 == ARRAY_SIZE(holds) || holds[condition / 2] != (condition & 1);
}

static inline bool sp_jump_is_taken(struct pt_regs *regs, u32 instruction)
{
	const bool is_wide = instruction >> 31, wants_nonzero = instruction & BIT(24);
	u64 value = pt_regs_read_reg(regs, instruction & 31);

	if ((instruction & 0xff000000) == 0x54000000) /* b.cond */
		return sp_condition_holds(regs->pstate, instruction & 15);
	if (instruction & BIT(25)) /* tbz, tbnz */
		value &= BIT_ULL(is_wide * 32 + (instruction >> 19 & 31));
	else if (!is_wide) /* cbz, cbnz */
		value = (u32)value;
	return (value != 0) == wants_nonzero;
}

static inline unsigned long sp_goroutine(struct pt_regs *regs, unsigned int place)
{
	return place ? 0 : regs->regs[SP_GOROUTINE_REGISTER];
}

static inline bool sp_takes_uprobe(const u8 *code)
{
	return sp_aarch64_takes_uprobe(code);
}

static inline bool sp_starts_with_uprobe(const u8 *code)
{
	const uprobe_opcode_t breakpoint = UPROBE_SWBP_INSN;

	return !memcmp(code, &breakpoint, sizeof(breakpoint));
}

static inline bool sp_ends_with_call(const u8 *code)
{
	return sp_aarch64_ends_with_call(code);
}

static inline bool sp_ends_with_direct_call(const u8 *code)
{
	return (code[SP_CODE_SAMPLE - 1] & 0xfc) == 0x94; /* bl */
}

#endif
