/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ../cpu.h for arm64. A call leaves its return address in the link register, and pushes nothing. */
#ifndef SPILE_KERNEL_ARCH_ARM64_CPU_H
#define SPILE_KERNEL_ARCH_ARM64_CPU_H

#include <asm/fixmap.h>

#define SP_ENTRY_SKID 0

#define SP_FRAME_REGISTER 29
#define SP_LINK_REGISTER 30

/* Where a code pointer may carry a signature or a tag. */
#define SP_SIGNATURE_BITS (~0UL << vabits_actual)

static inline unsigned int sp_word_size(struct pt_regs *regs)
{
	return compat_user_mode(regs) ? 4 : 8;
}

static inline bool sp_task_is_32bit(void)
{
	return is_compat_task();
}

static inline bool sp_had_interrupts_enabled(const struct pt_regs *regs)
{
	return interrupts_enabled(regs);
}

static inline bool sp_is_in_system_call(const struct pt_regs *regs)
{
	return in_syscall(regs);
}

static inline unsigned long sp_copy_from_user_atomic(void *to, const void __user *from,
						     unsigned long size)
{
	if (!access_ok(from, size))
		return size;
	pagefault_disable();
	size = raw_copy_from_user(to, from, size);
	pagefault_enable();
	return size;
}

static inline bool sp_is_device_memory(unsigned long address)
{
	const struct page *page;

	/* The CPU may ignore the top byte. */
	address = sign_extend64(address, 55);
	if (!is_vmalloc_addr((const void *)address))
		return address - FIXADDR_START < FIXADDR_SIZE ||
		       address - PCI_IO_START < PCI_IO_SIZE;
	page = vmalloc_to_page((const void *)address);
	return page && !pfn_is_map_memory(page_to_pfn(page));
}

static inline unsigned long sp_slot_at_entry(unsigned long stack_pointer)
{
	return stack_pointer - sizeof(u64);
}

static inline unsigned long sp_kernel_return_address(struct pt_regs *regs)
{
	return regs->regs[SP_LINK_REGISTER] | SP_SIGNATURE_BITS;
}

static inline unsigned long sp_user_return_address(struct pt_regs *regs, bool has_frame)
{
	const struct return_instance *newest =
		current->utask ? current->utask->return_instances : NULL;
	unsigned long address = regs->regs[SP_LINK_REGISTER] & ~SP_SIGNATURE_BITS;

	/* The uretprobe trampoline is at the start of a page. */
	return has_frame && newest && PAGE_ALIGNED(address) ? newest->orig_ret_vaddr : address;
}

/* The frame record may lie anywhere in a frame, so it does not tell where that ends. */
static inline unsigned long sp_stack_arguments(struct pt_regs *regs, bool has_frame)
{
	return has_frame ? 0 : user_stack_pointer(regs);
}

#endif
