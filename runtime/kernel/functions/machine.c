// SPDX-License-Identifier: GPL-2.0-or-later
/* Facts about the processor that a probe fired on, and about the machine. */
#include <linux/mm.h>
#include <linux/sched/loadavg.h>

#include "../provider.h"

sp_long sp_cpu(struct sp_context *c)
{
	return raw_smp_processor_id();
}

sp_long sp_user_mode(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	/* A system call event has the user's registers too, but fires in the kernel. */
	return event->regs && user_mode(event->regs) && !event->arguments;
}

sp_long sp_is_return(struct sp_context *c)
{
	return !!(sp_event_of(c)->flags & SP_EVENT_RETURN);
}

sp_long sp_page_size(struct sp_context *c)
{
	return PAGE_SIZE;
}

sp_long sp_stack_size(struct sp_context *c)
{
	return THREAD_SIZE;
}

/* Stacks are aligned to their size and grow down. In an interrupt this measures the IRQ stack. */
sp_long sp_stack_unused(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	if (regs && !user_mode(regs))
		return kernel_stack_pointer(regs) % THREAD_SIZE;
	return (unsigned long)__builtin_frame_address(0) % THREAD_SIZE;
}

sp_long sp_addr_to_node(struct sp_context *c, sp_long address)
{
	const void *pointer = (const void *)(unsigned long)address;

	return virt_addr_valid(pointer) ? page_to_nid(virt_to_page(pointer)) : NUMA_NO_NODE;
}

sp_long sp_load_hundredths(struct sp_context *c, sp_long index)
{
	const unsigned long half_a_hundredth = FIXED_1 / 200;

	if (index < 0 || index > 2) {
		sp_fail(c, "the index of a load average must be 0, 1 or 2, not %lld", index);
		return 0;
	}
	return (READ_ONCE(avenrun[index]) + half_a_hundredth) * 100 >> FSHIFT;
}

/* Counts the bits of a kernel bitmap. It may be freed at any moment, so reads must not fault. */
sp_long sp_count_bits(struct sp_context *c, sp_long address, sp_long count)
{
	unsigned long words[32];
	sp_long total = 0;

	for (sp_long left = count / BITS_PER_LONG; left > 0 && sp_step(c, 1);
	     left -= ARRAY_SIZE(words)) {
		size_t taken = min_t(sp_long, left, ARRAY_SIZE(words));

		if (!sp_read_kernel(words, address, taken * sizeof(*words))) {
			sp_fail(c, "read fault at 0x%llx", address);
			return 0;
		}
		total += bitmap_weight(words, taken * BITS_PER_LONG);
		address += sizeof(words);
	}
	return total;
}

sp_long sp_to_big_endian(struct sp_context *c, sp_long number, sp_long size)
{
	if (size == sizeof(u16))
		return (__force u16)cpu_to_be16(number);
	return size == sizeof(u32) ? (__force u32)cpu_to_be32(number)
				   : (__force u64)cpu_to_be64(number);
}
