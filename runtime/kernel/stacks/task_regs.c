// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the registers that a stack or an address is taken from. */
#include <linux/sched/task_stack.h>

#include "task_regs.h"
#include "../arch/cpu.h"
#include "../contexts.h"

bool sp_event_is_in_user_mode(const struct sp_event *event)
{
	return event->regs && user_mode(event->regs) &&
	       (event->function || !in_task() || !sp_is_in_system_call(event->regs));
}

struct pt_regs *sp_user_registers(const struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	if (!current->mm)
		return NULL;
	if (regs && user_mode(regs))
		return regs;
	/* In begin, end and error, the current task is staprun and of no interest. */
	if (sp_is_session_context(c) || (current->flags & (PF_KTHREAD | PF_IO_WORKER)))
		return NULL;
	/* Midway through exec, the registers are the old program's and the memory the new one's. */
	if (current->in_execve && !current->mm->end_code)
		return NULL;
	regs = task_pt_regs(current);
	/* The pc is 0 after a call through a null pointer, so it is the sp that is tested. */
	return user_mode(regs) && user_stack_pointer(regs) ? regs : NULL;
}

sp_long sp_addr(struct sp_context *c)
{
	const struct sp_event *event = sp_event_of(c);

	if (!event->regs || (event->flags & SP_EVENT_GUEST))
		return 0;
	return event->address ?: instruction_pointer(event->regs);
}

sp_long sp_uaddr(struct sp_context *c)
{
	struct pt_regs *regs = sp_user_registers(c);

	return regs && !(sp_event_of(c)->flags & SP_EVENT_GUEST) ? instruction_pointer(regs) : 0;
}
