/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../stacks.h for arm64. */
#ifndef SPILE_KERNEL_ARCH_ARM64_STACKS_H
#define SPILE_KERNEL_ARCH_ARM64_STACKS_H

/* The ASID and its generation. When ASIDs run out, an address space gets a new number. */
static inline u64 sp_address_space_id(const mm_context_t *context)
{
	return atomic64_read(&context->id);
}

/* The process may have moved something else to that address. */
static inline bool sp_is_vdso(struct vm_area_struct *vma)
{
	const char *name;

	if (vma->vm_start != (unsigned long)vma->vm_mm->context.vdso || vma->vm_file ||
	    !vma->vm_ops || !vma->vm_ops->name)
		return false;
	name = vma->vm_ops->name(vma);
	return name && !strcmp(name, "[vdso]");
}

/* Its pages are part of the kernel's image, and so adjacent. The VMA cannot grow. */
static inline const void *sp_vdso_image(const struct vm_area_struct *vma, loff_t *size)
{
	const struct vm_special_mapping *mapping = vma->vm_private_data;

	*size = vma->vm_end - vma->vm_start;
	return page_address(mapping->pages[0]);
}

static inline u64 sp_thread_pointer(const struct task_struct *task)
{
	return task == current ? read_sysreg(tpidr_el0) : task->thread.uw.tp_value;
}

static inline void sp_load_registers(struct sp_unwind_walk *walk, struct pt_regs *regs)
{
	if (compat_user_mode(regs)) {
		walk->machine = SP_UNWIND_ARM;
		walk->tag_bits = SP_ARM_THUMB_BIT;
		for (unsigned int i = 0; i < SP_ARM_PC; i++)
			walk->registers[i] = (u32)regs->regs[i];
		walk->registers[SP_ARM_PC] = regs->pc;
		return;
	}
	walk->machine = SP_UNWIND_AARCH64;
	walk->tag_bits = SP_SIGNATURE_BITS;
	memcpy(walk->registers, regs->regs, sizeof(regs->regs));
	walk->registers[SP_AARCH64_SP] = regs->sp;
	walk->registers[SP_AARCH64_PC] = regs->pc;
}

/* The trampoline is one breakpoint, and a breakpoint leaves the pc on itself. */
static inline void sp_leave_return_trampoline(struct sp_context *c, struct sp_unwind_walk *walk)
{
}

static inline void sp_leave_nop_trampoline(struct sp_context *c, struct sp_unwind_walk *walk)
{
}

static inline struct sp_trap_correction sp_trap_correction(struct sp_context *c,
							   struct pt_regs *regs)
{
	return (struct sp_trap_correction){};
}

struct sp_kernel_cursor {
	struct task_struct *task;
	unsigned long record;  /* the next frame record */
	unsigned long pending; /* a return address that comes before that record's; or 0 */
};

/* In kernel_frames.c. */
void sp_arm64_start_at_registers(struct sp_kernel_cursor *cursor, const struct pt_regs *regs,
				 const void *displaced);
enum sp_kernel_step sp_arm64_next_frame(struct sp_kernel_cursor *cursor, unsigned long *address);

static __always_inline void sp_kernel_cursor_start(struct sp_kernel_cursor *cursor,
						   struct task_struct *task, struct pt_regs *regs,
						   const struct sp_event *event)
{
	*cursor = (struct sp_kernel_cursor){ .task = task };
	if (regs && (event->flags & SP_EVENT_RETURN)) {
		cursor->record = regs->regs[SP_FRAME_REGISTER];
	} else if (regs) {
		sp_arm64_start_at_registers(cursor, regs, event->displaced);
	} else if (task == current) {
		cursor->record = (unsigned long)__builtin_frame_address(0);
	} else {
		cursor->record = thread_saved_fp(task);
		cursor->pending = thread_saved_pc(task) | SP_SIGNATURE_BITS;
	}
}

static inline enum sp_kernel_step sp_kernel_cursor_next(struct sp_kernel_cursor *cursor,
							unsigned long *address)
{
	return sp_arm64_next_frame(cursor, address);
}

#endif
