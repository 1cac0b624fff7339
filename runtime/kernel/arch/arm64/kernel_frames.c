// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Follows an arm64 kernel's frame records. The kernel's own unwinder cannot be started from saved
 * registers by a module, and loses the caller of a function that has not made its record yet.
 */
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>

#include "../stacks.h"

#define MOST_PENDING_RETURNS 256

struct record {
	unsigned long next, return_address;
};

struct code {
	unsigned long pc;
	const u32 *displaced;
};

static bool fetch(void *source, sp_u64 address, void *instruction, sp_size size)
{
	const struct code *code = source;

	if (address != code->pc || !code->displaced)
		return sp_read_kernel(instruction, address, size);
	memcpy(instruction, code->displaced, sizeof(*code->displaced));
	return true;
}

/*
 * A kretprobe instance has the caller's frame record and the return address that it replaced. If
 * several match, as after a tail call, the oldest has the real address. The list may be changing,
 * or another task's.
 */
static unsigned long real_return_address(const struct sp_kernel_cursor *cursor,
					 unsigned long address)
{
#if defined(CONFIG_KRETPROBES) && !defined(CONFIG_KRETPROBE_ON_RETHOOK) &&                         \
	defined(SP_HAVE_GET_KRETPROBE)
	const struct llist_node *node = READ_ONCE(cursor->task->kretprobe_instances.first);
	struct kretprobe_instance instance;

	for (int i = 0; node && i < MOST_PENDING_RETURNS; i++, node = instance.llist.next) {
		if (!sp_read_kernel(&instance,
				    (unsigned long)node - offsetof(typeof(instance), llist),
				    sizeof(instance)))
			break;
		if ((unsigned long)instance.fp == cursor->record)
			address = (unsigned long)instance.ret_addr;
	}
#endif
	return address | SP_SIGNATURE_BITS;
}

static void resume_at(struct sp_kernel_cursor *cursor, struct code code, struct record registers)
{
	cursor->record = registers.next;
	if (sp_aarch64_frame_state(code.pc, fetch, &code) != SP_FRAME_LINKED)
		cursor->pending = real_return_address(cursor, registers.return_address);
}

void sp_arm64_start_at_registers(struct sp_kernel_cursor *cursor, const struct pt_regs *regs,
				 const void *displaced)
{
	resume_at(cursor, (struct code){ regs->pc, displaced },
		  (struct record){ regs->regs[SP_FRAME_REGISTER], regs->regs[SP_LINK_REGISTER] });
}

/* An exception saves the registers just below the sp, with a record among them. */
static bool read_exception(unsigned long at, const struct record *record, struct record *registers,
			   unsigned long *pc)
{
	const struct pt_regs *regs = (void *)at - offsetof(struct pt_regs, stackframe);
	struct {
		struct record registers;
		unsigned long sp, pc;
	} saved;

	if (!sp_read_kernel(&saved, (unsigned long)&regs->regs[SP_FRAME_REGISTER], sizeof(saved)) ||
	    saved.sp != (unsigned long)(regs + 1) ||
	    (record->return_address && record->return_address != saved.pc))
		return false;
	*registers = saved.registers;
	*pc = saved.pc;
	return true;
}

enum sp_kernel_step sp_arm64_next_frame(struct sp_kernel_cursor *cursor, unsigned long *address)
{
	struct record record, registers;

	if (cursor->pending) {
		*address = cursor->pending;
		cursor->pending = 0;
		return SP_KERNEL_RETURN_ADDRESS;
	}
	if (cursor->record == (unsigned long)&task_pt_regs(cursor->task)->stackframe)
		return SP_KERNEL_DONE;
	if (!IS_ALIGNED(cursor->record, sizeof(long)) || !(cursor->record >> 63) ||
	    !sp_read_kernel(&record, cursor->record, sizeof(record)))
		return SP_KERNEL_LOST;
	if (read_exception(cursor->record, &record, &registers, address)) {
		resume_at(cursor, (struct code){ *address }, registers);
		return SP_KERNEL_INTERRUPTED;
	}
	cursor->record = record.next;
	*address = real_return_address(cursor, record.return_address);
	return record.return_address ? SP_KERNEL_RETURN_ADDRESS : SP_KERNEL_LOST;
}
