/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An architecture's registers. Their numbers are DWARF's, for the kernel's own word size: those up
 * to the pc are in pt_regs, and SP_RESULT_REGISTER is among them.
 */
#ifndef SPILE_KERNEL_ARCH_REGISTERS_H
#define SPILE_KERNEL_ARCH_REGISTERS_H

#include "cpu.h"

struct sp_saved_register {
	const char *name, *short_name, *narrow_name; /* the last is of its low 32 bits */
	size_t offset;
};

#define SP_SAVED(member, ...)                                                                      \
	{                                                                                          \
		__VA_ARGS__, .offset = offsetof(struct pt_regs, member)                            \
	}

/* The registers that the interrupted code has, in DWARF's order, and the pc's place in it. */
struct sp_register_set {
	const struct sp_saved_register *registers;
	unsigned int count, pc;
};

static inline struct sp_register_set sp_register_set_of(struct pt_regs *regs);

static inline unsigned long *sp_saved_register(struct pt_regs *regs, unsigned int index)
{
	return (void *)regs + sp_register_set_of(regs).registers[index].offset;
}

#define SP_MOST_REGPARM 3

/* How many arguments are passed in registers, given what regparm() said; and in which. */
static inline unsigned int sp_register_arguments(unsigned int word_size, unsigned int regparm);
static inline unsigned int sp_argument_register(unsigned int word_size, unsigned int index);

/* The same for the first SP_GO_REGISTER_ARGUMENTS words of a 64-bit Go function. */
static inline unsigned int sp_go_argument_register(unsigned int index);

static inline bool sp_is_thread_pointer(u64 number);
static inline unsigned long sp_thread_pointer(unsigned int number);

static inline bool sp_is_vector(u64 number);
/* The low 64 bits of the task's vector register. It must have come from user mode just now. */
static inline u64 sp_user_vector(unsigned int number);

#ifdef CONFIG_ARM64
#include "arm64/registers.h"
#elif defined(CONFIG_X86_64)
#include "x86/registers.h"
#else
#error "this architecture has no descriptor"
#endif

#endif
