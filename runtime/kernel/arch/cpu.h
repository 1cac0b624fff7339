/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The runtime's descriptor of an architecture is a folder beside this file, which is built only for
 * its own kernels. It implements this header, registers.h, stacks.h and syscalls.h.
 * Nothing else in the runtime may name a register or an instruction.
 */
#ifndef SPILE_KERNEL_ARCH_CPU_H
#define SPILE_KERNEL_ARCH_CPU_H

#include <linux/compat.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <linux/uprobes.h>

/* SP_ENTRY_SKID is how far into a function the kernel may move a probe on its entry. */

/* For a weak function. A plain test would go through a GOT, which arm64's modules lack. */
#define SP_IS_LINKED(function)                                                                     \
	({                                                                                         \
		static void *const volatile address_ = function;                                   \
		address_ != NULL;                                                                  \
	})

static inline unsigned int sp_word_size(struct pt_regs *regs);
static inline bool sp_task_is_32bit(void);
static inline bool sp_had_interrupts_enabled(const struct pt_regs *regs);
static inline bool sp_is_in_system_call(const struct pt_regs *regs);

/* Takes no fault and no lock, in any context. Nonzero on failure. */
static inline unsigned long sp_copy_from_user_atomic(void *to, const void __user *from,
						     unsigned long size);

/* Whether a kernel address is mapped to a device. Any context. */
static inline bool sp_is_device_memory(unsigned long address);

/* A call is identified by its slot: the word just below the caller's stack pointer. */
static inline unsigned long sp_slot_at_entry(unsigned long stack_pointer);

/* These apply at a function's entry or, with `has_frame`, at the end of its prologue. */
static inline unsigned long sp_kernel_return_address(struct pt_regs *regs);
/* May sleep. 0 if it cannot be read. */
static inline unsigned long sp_user_return_address(struct pt_regs *regs, bool has_frame);
/* The address of the first argument on the stack, or 0 if that is not known. */
static inline unsigned long sp_stack_arguments(struct pt_regs *regs, bool has_frame);

#ifdef CONFIG_ARM64
#include "arm64/cpu.h"
#elif defined(CONFIG_X86_64)
#include "x86/cpu.h"
#else
#error "this architecture has no descriptor"
#endif

#endif
