// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the return addresses that another tracer's uretprobes have replaced. It goes by the slot,
 * not by the position in the list, because longjmp() leaves stale entries.
 */
#include <linux/uaccess.h>
#include <linux/uprobes.h>

#include "../arch/cpu.h"
#include "../arch/stack_host.h"

u64 sp_replaced_return_address(u64 slot)
{
	const struct return_instance *next = current->utask->return_instances;
	struct return_instance instance;
	u32 i;

	/* An interrupt can find the list half freed. */
	for (i = 0; next && i < MAX_URETPROBE_DEPTH; i++, next = instance.next) {
		if (!sp_read_kernel(&instance, (unsigned long)next, sizeof(instance)))
			break;
		if (sp_slot_at_entry(instance.stack) == slot)
			return instance.orig_ret_vaddr;
	}
	return 0;
}
