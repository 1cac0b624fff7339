/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What backtraces need from an architecture. */
#ifndef SPILE_KERNEL_ARCH_STACKS_H
#define SPILE_KERNEL_ARCH_STACKS_H

#include <linux/mm.h>

#include "stack_host.h"
#include "cpu.h"

/* Never used for a second address space, not even across exec. 0 if it has none yet. */
static inline u64 sp_address_space_id(const mm_context_t *context);

static inline bool sp_is_vdso(struct vm_area_struct *vma);
/* The kernel's own copy, which is never freed. */
static inline const void *sp_vdso_image(const struct vm_area_struct *vma, loff_t *size);

/* Of a 64-bit task: the current one, or one that is not running. */
static inline u64 sp_thread_pointer(const struct task_struct *task);

/* Sets the walk's machine and registers. */
static inline void sp_load_registers(struct sp_unwind_walk *walk, struct pt_regs *regs);
/*
 * If the walk would start inside code that the kernel adds for a uprobe, these move it out: of the
 * uretprobe trampoline, and of the call that replaces a probed nop.
 */
static inline void sp_leave_return_trampoline(struct sp_context *c, struct sp_unwind_walk *walk);
static inline void sp_leave_nop_trampoline(struct sp_context *c, struct sp_unwind_walk *walk);

/* While the kernel handles a breakpoint, the saved pc and sp can disagree with one another. */
struct sp_trap_correction {
	int pc, sp;
};

/* What to add to them if they seem to; else zeros. */
static inline struct sp_trap_correction sp_trap_correction(struct sp_context *c,
							   struct pt_regs *regs);

/* A walk of a kernel stack. It gives the callers of `regs`, or with NULL all the task's frames. */
struct sp_kernel_cursor;

enum sp_kernel_step {
	SP_KERNEL_RETURN_ADDRESS,
	SP_KERNEL_INTERRUPTED,
	SP_KERNEL_DONE,
	SP_KERNEL_LOST,
};

/* `event` is that of `regs`. The calling function must outlast the walk. */
static __always_inline void sp_kernel_cursor_start(struct sp_kernel_cursor *cursor,
						   struct task_struct *task, struct pt_regs *regs,
						   const struct sp_event *event);
static inline enum sp_kernel_step sp_kernel_cursor_next(struct sp_kernel_cursor *cursor,
							unsigned long *address);

#ifdef CONFIG_ARM64
#include "arm64/stacks.h"
#elif defined(CONFIG_X86_64)
#include "x86/stacks.h"
#else
#error "this architecture has no descriptor"
#endif

#endif
