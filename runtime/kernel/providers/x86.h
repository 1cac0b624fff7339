/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the providers know about x86. */
#ifndef SPILE_KERNEL_PROVIDERS_X86_H
#define SPILE_KERNEL_PROVIDERS_X86_H

#include <asm/ptrace.h>

/* The kernel puts a function's probe after its ENDBR instruction, where it has one. */
#define SP_ENTRY_SKID 4

static inline unsigned int sp_word_size(struct pt_regs *regs)
{
	return !user_mode(regs) || user_64bit_mode(regs) ? 8 : 4;
}

/* Where the return address is kept: at a function's entry, or after it has made its frame. */
static inline unsigned long sp_return_slot(struct pt_regs *regs, bool has_frame)
{
	return has_frame ? regs->bp + sp_word_size(regs) : regs->sp;
}

#endif
