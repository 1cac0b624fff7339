// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a return address by its slot, not by its position: longjmp leaves stale entries. */
#include <linux/percpu.h>
#include <linux/uaccess.h>
#include <linux/uprobes.h>

#include "returns.h"
#include "watch.h"
#include "../arch/cpu.h"

struct note {
	const struct task_struct *task; /* NULL while the rest is being written */
	u64 slot, address;
};

static DEFINE_PER_CPU(struct note, notes);

void sp_note_return_probe(struct pt_regs *regs, bool has_returned)
{
	u64 slot, address;
	struct note *note;

	/* Then no handler can interrupt the task. */
	if (!sp_watch_anticipates())
		return;
	if (has_returned) {
		slot = user_stack_pointer(regs) - sp_word_size(regs);
		address = instruction_pointer(regs);
	} else {
		slot = sp_slot_at_entry(user_stack_pointer(regs));
		address = sp_user_return_address(regs, false);
	}
	note = get_cpu_ptr(&notes);
	WRITE_ONCE(note->task, NULL);
	WRITE_ONCE(note->slot, slot);
	WRITE_ONCE(note->address, address);
	WRITE_ONCE(note->task, current);
	put_cpu_ptr(&notes);
}

u64 sp_replaced_return_address(u64 slot)
{
	const struct return_instance *next = current->utask->return_instances;
	const struct note *note = raw_cpu_ptr(&notes);
	struct return_instance instance;
	u32 i;

	/* An interrupt can find the list half freed. */
	for (i = 0; next && i < MAX_URETPROBE_DEPTH; i++, next = instance.next) {
		if (!sp_read_kernel(&instance, (unsigned long)next, sizeof(instance)))
			break;
		if (sp_slot_at_entry(instance.stack) == slot)
			return instance.orig_ret_vaddr;
	}
	return !preemptible() && note->task == current && note->slot == slot ? note->address : 0;
}
