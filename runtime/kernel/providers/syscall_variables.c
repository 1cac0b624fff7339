// SPDX-License-Identifier: GPL-2.0-or-later
/* The numbers and names that the system call aliases give, and changing them in guru mode. */
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>

#include "syscall.h"
#include "../../core/writer.h"

static bool is_argument(sp_long index)
{
	return index >= 0 && index < SP_SYSCALL_ARGUMENTS;
}

sp_long sp_syscall_current_number(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);

	return call ? call->number : -1;
}

sp_long sp_syscall_registers(struct sp_context *c)
{
	return (unsigned long)sp_event_of(c)->regs;
}

/* Of the call that the task is in, whatever the probe. */
sp_long sp_task_syscall_number(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);

	if (call)
		return call->number;
	return current->flags & PF_KTHREAD ? -1 : syscall_get_nr(current, task_pt_regs(current));
}

sp_string sp_syscall_current_name(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	const char *name = call && call->row ? sp_syscalls[call->row].name : "<unknown>";

	return sp_borrow_string(c, name);
}

/* SystemTap names a few calls by how they are made. NULL for the rest. */
static const char *variant_name(const struct sp_syscall *call)
{
	switch (call->row) {
	case SP_SYSCALL_epoll_create1:
		return sp_syscall_argument(call, 0) ? NULL : "epoll_create";
	case SP_SYSCALL_signalfd4:
		return sp_syscall_argument(call, 3) ? NULL : "signalfd";
	case SP_SYSCALL_chown:
		return call->has_short_ids ? "chown16" : NULL;
	case SP_SYSCALL_fchown:
		return call->has_short_ids ? "fchown16" : NULL;
	case SP_SYSCALL_lchown:
		return call->has_short_ids ? "lchown16" : NULL;
	default:
		return NULL;
	}
}

sp_string sp_syscall_alias_name(struct sp_context *c)
{
	const struct sp_syscall *call = sp_syscall_of(c);
	const char *name = call ? variant_name(call) : NULL;

	return name ? sp_borrow_string(c, name) : sp_syscall_current_name(c);
}

sp_long sp_syscall_value(struct sp_context *c, sp_long index)
{
	const struct sp_syscall *call = sp_syscall_of(c);

	return call && is_argument(index) ? sp_syscall_argument(call, index) : 0;
}

sp_long sp_syscall_result(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	if (!sp_syscall_of(c))
		return 0;
	/* A 32-bit task's addresses may look negative, but only its errors are. */
	return syscall_get_error(current, regs) ?: syscall_get_return_value(current, regs);
}

/* As return_str() takes it. */
sp_long sp_syscall_result_format(struct sp_context *c)
{
	enum {
		DECIMAL = 1,
		HEXADECIMAL,
		OCTAL
	};
	const struct sp_syscall *call = sp_syscall_of(c);

	if (!call || IS_ERR_VALUE(sp_syscall_result(c)))
		return DECIMAL;
	if (sp_syscalls[call->row].result == SP_RESULT_ADDRESS)
		return HEXADECIMAL;
	return sp_syscalls[call->row].result == SP_RESULT_OCTAL ? OCTAL : DECIMAL;
}

void sp_syscall_set_value(struct sp_context *c, sp_long index, sp_long value)
{
	const struct sp_event *event = sp_event_of(c);
	struct sp_syscall *call = event->data;

	if (!sp_syscall_of(c) || !is_argument(index) || (event->flags & SP_EVENT_RETURN)) {
		sp_fail(c, "an argument can be changed only at the entry of its system call");
	} else if (call->is_rearranged) {
		sp_fail(c, "the arguments of this 32-bit system call cannot be changed");
	} else {
		call->arguments[index] = value;
		sp_syscall_write_argument(call, event->regs, index);
	}
}

void sp_syscall_set_result(struct sp_context *c, sp_long value)
{
	const struct sp_event *event = sp_event_of(c);

	if (sp_syscall_of(c) && (event->flags & SP_EVENT_RETURN))
		syscall_set_return_value(current, event->regs, 0, value);
	else
		sp_fail(c, "a result can be changed only at the return of its system call");
}
