// SPDX-License-Identifier: GPL-2.0-or-later
/* The registers that were saved when a probe fired. */
#include <linux/ctype.h>
#include <linux/sched/task_stack.h>

#include "addresses.h"
#include "memory.h"
#include "registers.h"
#include "../arch/registers.h"

#define REGISTERS_PER_LINE 3

struct pt_regs *sp_require_registers(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	if (!regs)
		sp_fail(c, "this probe has no registers");
	return regs;
}

static unsigned long saved_value(struct sp_context *c, struct pt_regs *regs, unsigned int index)
{
	const struct sp_event *event = sp_event_of(c);

	if (index == sp_register_set_of(regs).pc && regs == event->regs && event->address)
		return event->address;
	return *sp_saved_register(regs, index);
}

static noinline sp_long read_register(struct sp_context *c, struct pt_regs *regs, u64 number)
{
	if (number <= sp_register_set_of(regs).pc)
		return saved_value(c, regs, number);
	if (sp_is_vector(number) && regs == sp_event_of(c)->regs && user_mode(regs) && in_task())
		return sp_user_vector(number);
	if (sp_is_thread_pointer(number) && user_mode(regs))
		return sp_thread_pointer(number);
	sp_fail(c, "register %lld cannot be read here", number);
	return 0;
}

sp_long sp_register(struct sp_context *c, sp_long number)
{
	struct pt_regs *regs = sp_require_registers(c);

	if (likely(regs && (u64)number < sp_register_set_of(regs).pc))
		return *sp_saved_register(regs, number);
	return regs ? read_register(c, regs, number) : 0;
}

sp_long sp_user_register(struct sp_context *c, sp_long number)
{
	if (current->mm && !(current->flags & PF_KTHREAD))
		return read_register(c, task_pt_regs(current), number);
	sp_fail(c, "a kernel thread has no user registers");
	return 0;
}

sp_long sp_write_register(struct sp_context *c, sp_long number, sp_long shift, sp_long width,
			  sp_long value)
{
	struct pt_regs *regs = sp_require_registers(c);
	unsigned long *saved;

	if (!regs)
		return 0;
	if (number < 0 || number >= sp_register_set_of(regs).pc ||
	    !sp_bits_fit_word(shift, width)) {
		sp_fail(c, "register %lld cannot be written", number);
		return 0;
	}
	saved = sp_saved_register(regs, number);
	/* A 32-bit write zeroes the register's upper half, and compiled code may rely on that. */
	if (!shift && width == 32)
		*saved = (u32)value;
	else
		*saved = sp_replace_bits(*saved, shift, width, value);
	return value;
}

sp_long sp_named_register(struct sp_context *c, sp_string name, sp_long is_signed)
{
	struct pt_regs *regs = sp_require_registers(c);

	for (unsigned int i = 0; regs && i < sp_register_set_of(regs).count; i++) {
		const struct sp_saved_register *known = &sp_register_set_of(regs).registers[i];
		bool is_narrow = known->narrow_name && sp_is_named(known->narrow_name, name);
		unsigned long value = saved_value(c, regs, i);

		if (!is_narrow && !sp_is_named(known->name, name) &&
		    !(known->short_name && sp_is_named(known->short_name, name)))
			continue;
		if (is_narrow || sp_word_size(regs) == 4)
			return is_signed ? (sp_long)(s32)value : (sp_long)(u32)value;
		return value;
	}
	sp_fail(c, "unknown register '%.*s'", (int)name.length, name.bytes);
	return 0;
}

sp_long sp_registers_valid(struct sp_context *c)
{
	return !!sp_event_of(c)->regs;
}

sp_long sp_user_word_size(struct sp_context *c)
{
	return sp_task_is_32bit() ? 4 : sizeof(long);
}

sp_long sp_probing_32bit_app(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	return regs && sp_word_size(regs) == 4;
}

void sp_print_regs(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	for (unsigned int i = 0; regs && i < sp_register_set_of(regs).count; i++) {
		struct sp_register_set set = sp_register_set_of(regs);
		bool ends_line = (i + 1) % REGISTERS_PER_LINE == 0 || i + 1 == set.count;
		char text[40];
		int length = scnprintf(text, sizeof(text), "%3s: %016lx%c", set.registers[i].name,
				       saved_value(c, regs, i), ends_line ? '\n' : ' ');

		for (char *letter = text; *letter != ':'; letter++)
			*letter = toupper(*letter);
		sp_write(c, text, length);
	}
}
