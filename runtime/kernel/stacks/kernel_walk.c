// SPDX-License-Identifier: GPL-2.0-or-later
/* Kernel stacks: of the event, and of other tasks. */
#include <linux/module.h>
#include <linux/sched/task_stack.h>

#include "capture.h"
#include "unloaded_modules.h"
#include "../arch/stacks.h"

/* The module's own frames are skipped, but still count against this bound. */
#define MAX_OWN_FRAMES 256

static bool add_frame(const struct sp_frame_buffer *buffer, struct sp_stack *stack,
		      unsigned long address, bool is_exact)
{
	if (within_module(address, THIS_MODULE))
		return true;
	if (stack->depth == buffer->capacity) {
		stack->end = SP_UNWIND_TOO_DEEP;
		return false;
	}
	buffer->addresses[stack->depth] = address;
	buffer->frames[stack->depth++] = (struct sp_unwind_frame){
		.offset = address,
		.flags = SP_FRAME_KERNEL | (is_exact ? SP_FRAME_EXACT : 0) |
			 sp_address_generation(sp_frame_lookup_address(address, is_exact))
				 << SP_FRAME_GENERATION_SHIFT,
	};
	return true;
}

static void walk(struct task_struct *task, struct pt_regs *regs, const struct sp_event *event,
		 const struct sp_frame_buffer *buffer, struct sp_stack *stack)
{
	u32 steps = buffer->capacity + MAX_OWN_FRAMES;
	struct sp_kernel_cursor cursor;
	enum sp_kernel_step step;
	unsigned long address;

	sp_kernel_cursor_start(&cursor, task, regs, event);
	while ((step = sp_kernel_cursor_next(&cursor, &address)) != SP_KERNEL_DONE) {
		if (step == SP_KERNEL_LOST || !steps--) {
			stack->end = SP_STACK_KERNEL_LOST;
			return;
		}
		if (!add_frame(buffer, stack, address, step == SP_KERNEL_INTERRUPTED))
			return;
	}
}

static noinline void walk_from_registers(const struct sp_event *event,
					 const struct sp_frame_buffer *buffer,
					 struct sp_stack *stack)
{
	struct pt_regs regs = *event->regs;
	bool has_returned = event->flags & SP_EVENT_RETURN;

	if (event->address && !has_returned)
		instruction_pointer_set(&regs, event->address);
	/* A return probe's stack starts at the function, as at its entry. */
	if (has_returned && event->function)
		add_frame(buffer, stack, event->function, true);
	/* The unwinder leaves out the frame that it starts in. */
	if (add_frame(buffer, stack, instruction_pointer(&regs), !has_returned))
		walk(current, &regs, event, buffer, stack);
}

void sp_walk_kernel_stack(const struct sp_context *c, const struct sp_frame_buffer *buffer,
			  struct sp_stack *stack)
{
	const struct sp_event *event = sp_event_of(c);

	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, 0, SP_UNWIND_COMPLETE };
	if (sp_event_is_in_user_mode(event))
		return;
	if (event->regs && !user_mode(event->regs))
		walk_from_registers(event, buffer, stack);
	else
		walk(current, NULL, NULL, buffer, stack);
}

void sp_walk_other_kernel_stack(struct task_struct *task, const struct sp_frame_buffer *buffer,
				struct sp_stack *stack)
{
	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, 0, SP_UNWIND_COMPLETE };
	if (task)
		walk(task, NULL, NULL, buffer, stack);
}
