/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../cpu.h for x86-64. */
#ifndef SPILE_KERNEL_ARCH_X86_CPU_H
#define SPILE_KERNEL_ARCH_X86_CPU_H

#include <asm/e820/types.h>
#include <asm/fixmap.h>

/* The kernel puts a function's probe after its ENDBR instruction, where it has one. */
#define SP_ENTRY_SKID 4

static inline unsigned int sp_word_size(struct pt_regs *regs)
{
	return !user_mode(regs) || user_64bit_mode(regs) ? 8 : 4;
}

static inline bool sp_task_is_32bit(void)
{
	return current->mm && !(current->flags & PF_KTHREAD) &&
	       !user_64bit_mode(task_pt_regs(current));
}

static inline bool sp_had_interrupts_enabled(const struct pt_regs *regs)
{
	return regs->flags & X86_EFLAGS_IF;
}

static inline bool sp_is_in_system_call(const struct pt_regs *regs)
{
	return (long)regs->orig_ax >= 0;
}

static inline unsigned long sp_copy_from_user_atomic(void *to, const void __user *from,
						     unsigned long size)
{
	return copy_from_user_nmi(to, from, size);
}

/* Devices are mapped uncached, by ioremap() or at the fixed addresses, but for the ISA hole. */
static inline bool sp_is_device_memory(unsigned long address)
{
	const pte_t *entry = NULL;
	unsigned int level;

	if (address - PAGE_OFFSET - ISA_START_ADDRESS < ISA_END_ADDRESS - ISA_START_ADDRESS)
		return true;
	if (address >= FIXADDR_START || is_vmalloc_addr((const void *)address))
		entry = lookup_address(address, &level);
	return entry && (pte_flags(*entry) & (_PAGE_PCD | _PAGE_PWT));
}

static inline unsigned long sp_slot_at_entry(unsigned long stack_pointer)
{
	return stack_pointer;
}

static inline unsigned long sp_return_slot(struct pt_regs *regs, bool has_frame)
{
	return has_frame ? regs->bp + sp_word_size(regs) : regs->sp;
}

static inline unsigned long sp_kernel_return_address(struct pt_regs *regs)
{
	return *(unsigned long *)regs->sp;
}

static inline unsigned long sp_user_return_address(struct pt_regs *regs, bool has_frame)
{
	const struct return_instance *newest =
		current->utask ? current->utask->return_instances : NULL;
	unsigned long slot = sp_return_slot(regs, has_frame), address = 0;

	if (has_frame && newest && newest->stack == slot)
		return newest->orig_ret_vaddr;
	/* A real return slot was just written, so there is no fault to wait for. */
	return copy_from_user_nmi(&address, (void __user *)slot, sp_word_size(regs)) ? 0 : address;
}

static inline unsigned long sp_stack_arguments(struct pt_regs *regs, bool has_frame)
{
	return sp_return_slot(regs, has_frame) + sp_word_size(regs);
}

#endif
