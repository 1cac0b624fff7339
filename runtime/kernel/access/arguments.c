// SPDX-License-Identifier: GPL-2.0-or-later
/* A call's arguments by their position, with no debug information: the *_arg functions. */
#include <linux/bitops.h>
#include <linux/sched/task_stack.h>

#include <spile/argument_layout.h>

#include "memory.h"
#include "registers.h"
#include "../arch/registers.h"

#define MOST_ARGUMENTS 64

/* One word of the arguments. */
struct slot {
	unsigned long *saved; /* a register; or NULL, and then: */
	u64 address;
};

sp_long sp_event_argument(struct sp_context *c, sp_long index)
{
	const struct sp_event *event = sp_event_of(c);

	if ((u64)index < event->argument_count)
		return event->arguments[index];
	sp_fail(c, "this probe has no argument %lld", index + 1);
	return 0;
}

void sp_regparm(struct sp_context *c, sp_long count)
{
	bool fresh;
	unsigned int *chosen = sp_context_state(c, SP_STATE_VARIABLES, sizeof(*chosen), &fresh);

	if (!chosen)
		return;
	*chosen = 0;
	if (count < 0 || count > SP_MOST_REGPARM)
		sp_fail(c, "regparm takes 0 to %d, not %lld", SP_MOST_REGPARM, count);
	else
		*chosen = count;
}

static unsigned int chosen_regparm(struct sp_context *c)
{
	if (!(c->dirty & BIT(SP_STATE_VARIABLES)))
		return 0;
	return *(unsigned int *)c->states[SP_STATE_VARIABLES];
}

/* May raise an error. */
static struct slot find_slot(struct sp_context *c, struct pt_regs *regs, unsigned int index)
{
	const struct sp_event *event = sp_event_of(c);
	unsigned int layout = event->argument_layout, word_size = sp_word_size(regs),
		     in_registers = sp_register_arguments(word_size, chosen_regparm(c));
	u64 stack = sp_stack_arguments(regs, event->flags & SP_EVENT_HAS_FRAME);

	if (layout & SP_GO_REGISTERS && index < SP_GO_REGISTER_ARGUMENTS)
		return (struct slot){ sp_saved_register(regs, sp_go_argument_register(index)) };
	if (layout & SP_GO_REGISTERS)
		sp_fail(c, "Go passes argument %u on the stack; use its $variable", index + 1);
	else if (layout == SP_LOST_ARGUMENTS)
		sp_fail(c,
			"argument %u cannot be found: this probe is not at the entry of a function with a known calling convention; use its $variable",
			index + 1);
	else if (index < in_registers && !(layout & SP_LOST_REGISTER(index)))
		return (struct slot){ sp_saved_register(regs,
							sp_argument_register(word_size, index)) };
	else if (index < in_registers || !stack || layout & SP_LOST_STACK)
		sp_fail(c,
			"argument %u is not where the calling convention puts it; use its $variable",
			index + 1);
	else
		return (struct slot){ NULL, stack + (u64)(index - in_registers) * word_size };
	return (struct slot){ NULL };
}

/* NULL with an error raised. */
static struct pt_regs *registers_for_argument(struct sp_context *c, sp_long number)
{
	if (number < 1 || number > MOST_ARGUMENTS)
		sp_fail(c, "there is no argument %lld; they are counted from 1", number);
	else if (sp_event_of(c)->flags & SP_EVENT_RETURN)
		sp_fail(c, "arguments are gone when a function returns; take them with @entry()");
	return sp_stopped(c) ? NULL : sp_require_registers(c);
}

static u64 read_word(struct sp_context *c, sp_long number, unsigned int word_size)
{
	struct pt_regs *regs;
	struct slot slot;

	if (sp_event_of(c)->argument_count)
		return sp_event_argument(c, number - 1);
	regs = registers_for_argument(c, number);
	if (!regs)
		return 0;
	slot = find_slot(c, regs, number - 1);
	if (sp_stopped(c))
		return 0;
	return slot.saved ? *slot.saved
			  : sp_read_number(c, SP_EITHER_SPACE, slot.address, word_size);
}

static unsigned int word_size_of(struct sp_context *c)
{
	struct pt_regs *regs = sp_event_of(c)->regs;

	return regs ? sp_word_size(regs) : sizeof(long);
}

static unsigned int bytes_of(sp_long size, unsigned int word_size)
{
	if (size == 1 || size == -1)
		return word_size;
	return size == 4 || size == -4 ? 4 : 8;
}

sp_long sp_call_argument(struct sp_context *c, sp_long number, sp_long size)
{
	unsigned int word_size = word_size_of(c), bytes = bytes_of(size, word_size);
	u64 value = read_word(c, number, word_size);

	if (bytes > word_size)
		return (u32)value | read_word(c, number + 1, word_size) << 32;
	if (bytes == 4)
		return size < 0 ? (sp_long)(s32)value : (sp_long)(u32)value;
	return value;
}

void sp_set_call_argument(struct sp_context *c, sp_long number, sp_long size, sp_long value)
{
	unsigned int word_size = word_size_of(c), bytes = bytes_of(size, word_size);
	struct pt_regs *regs = registers_for_argument(c, number);

	if (sp_event_of(c)->argument_count)
		sp_fail(c, "this probe's arguments can be changed only through their $variables");
	if (bytes == 4)
		value = (u32)value;
	for (unsigned int i = 0; i * word_size < bytes && !sp_stopped(c); i++) {
		struct slot slot = find_slot(c, regs, number - 1 + i);
		u64 word = word_size == 4 ? (u32)(value >> 32 * i) : value;

		if (slot.saved)
			*slot.saved = word;
		else if (!sp_stopped(c))
			sp_store_bits(c, SP_EITHER_SPACE, slot.address, 0,
				      word_size * BITS_PER_BYTE, word);
	}
}

sp_long sp_returnval(struct sp_context *c)
{
	struct pt_regs *regs = sp_require_registers(c);
	unsigned long value = regs ? *sp_saved_register(regs, SP_RESULT_REGISTER) : 0;

	return word_size_of(c) == 4 ? (sp_long)(s32)value : (sp_long)value;
}
