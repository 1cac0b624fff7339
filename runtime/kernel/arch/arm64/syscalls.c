// SPDX-License-Identifier: GPL-2.0-or-later
/* How AArch64 and 32-bit Arm tasks pass system calls to an arm64 kernel. */
#include <linux/compat.h>

#include "syscall_numbers.h"

#define NATIVE_NUMBER_REGISTER 8
#define COMPAT_NUMBER_REGISTER 7

static enum sp_syscall_row row_in(bool is_compat, long number)
{
	return is_compat ? LOOK_UP(compat_calls, number) : LOOK_UP(native_calls, number);
}

enum sp_syscall_row sp_syscall_row_of(long number)
{
	return row_in(is_compat_task(), number);
}

const long sp_syscall_number_limit = ARRAY_SIZE(native_calls);

/* A call leaves its number's register alone, but a new program starts with zeros there. */
static long number_at_return(const struct pt_regs *regs)
{
	bool is_compat = is_compat_task();
	enum sp_syscall_row before_exec = row_in(!is_compat, regs->syscallno);

	/* A return from a signal handler wipes the number, so that it cannot be restarted. */
	if (regs->syscallno == NO_SYSCALL && (int)regs->regs[0] != -ENOSYS)
		return sp_syscall_number_of(N(rt_sigreturn));
	if ((before_exec == N(execve) || before_exec == N(execveat)) &&
	    !regs->regs[is_compat ? COMPAT_NUMBER_REGISTER : NATIVE_NUMBER_REGISTER])
		return sp_syscall_number_of(before_exec);
	return regs->syscallno;
}

struct sp_syscall_id sp_syscall_identify(struct pt_regs *regs, bool is_return)
{
	const long number = is_return ? number_at_return(regs) : regs->syscallno;

	return (struct sp_syscall_id){ number, sp_syscall_row_of(number) };
}

/* The result overwrites the first. */
static u64 argument_of(const struct pt_regs *regs, unsigned int index)
{
	return index ? regs->regs[index] : regs->orig_x0;
}

static void read_compat_arguments(struct sp_syscall *call, const struct pt_regs *regs)
{
	unsigned int layout = LOOK_UP(compat_layouts, call->number), count = 0;
	u32 words[2 * SP_SYSCALL_ARGUMENTS] = {};

	for (unsigned int i = 0; i < SP_SYSCALL_ARGUMENTS; i++)
		if (!(layout & SKIP(i)))
			words[count++] = argument_of(regs, i);
	if (layout & SECOND_IS_LAST)
		words[count] = argument_of(regs, 1);
	sp_join_compat_arguments(call, layout, words);
}

void sp_syscall_read_arguments(struct sp_syscall *call, struct pt_regs *regs)
{
	if (is_compat_task()) {
		read_compat_arguments(call, regs);
		return;
	}
	for (unsigned int i = 0; i < SP_SYSCALL_ARGUMENTS; i++)
		call->arguments[i] = argument_of(regs, i);
	call->word_size = call->time_size = sizeof(u64);
	call->has_short_ids = false;
	call->is_rearranged = call->row == N(clone);
	if (call->is_rearranged)
		swap(call->arguments[3], call->arguments[4]);
}

void sp_syscall_write_argument(struct sp_syscall *call, struct pt_regs *regs, unsigned int index)
{
	regs->regs[index] = is_compat_task() ? (u32)call->arguments[index] : call->arguments[index];
	if (!index)
		regs->orig_x0 = regs->regs[0];
}
