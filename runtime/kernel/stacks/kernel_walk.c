// SPDX-License-Identifier: GPL-2.0-or-later
/* Kernel stacks: of the event, and of other tasks. */
#include <linux/module.h>
#include <linux/pid_namespace.h>
#include <linux/sched/task_stack.h>

#include "capture.h"
#include "departures.h"
#include "../arch/stacks.h"

/* Steps that add no frame, for the module's own. */
#define MOST_OWN_FRAMES 256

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
			 sp_earlier_occupants(address - !is_exact) << SP_FRAME_OCCUPANT_SHIFT,
	};
	return true;
}

static void walk(struct task_struct *task, struct pt_regs *regs, const struct sp_event *event,
		 const struct sp_frame_buffer *buffer, struct sp_stack *stack)
{
	u32 steps = buffer->capacity + MOST_OWN_FRAMES;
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

	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, 0, SP_UNWIND_ROOT };
	if (sp_event_is_in_user_mode(event))
		return;
	if (event->regs && !user_mode(event->regs))
		walk_from_registers(event, buffer, stack);
	else
		walk(current, NULL, NULL, buffer, stack);
}

/* Whatever `address` points at, it is a task only if the kernel lists it under that ID. */
static struct task_struct *find_task(u64 address)
{
	struct task_struct *task = (struct task_struct *)(unsigned long)address;
	pid_t id;

	if (task == current)
		return task;
	if (!sp_read_kernel(&id, address + offsetof(struct task_struct, pid), sizeof(id)) ||
	    id <= 0)
		return NULL;
	return pid_task(find_pid_ns(id, &init_pid_ns), PIDTYPE_PID) == task ? task : NULL;
}

bool sp_walk_task_stack(u64 address, const struct sp_frame_buffer *buffer, struct sp_stack *stack,
			struct sp_origin *origin)
{
	struct task_struct *task;

	*stack = (struct sp_stack){ buffer->frames, buffer->addresses, 0, SP_UNWIND_ROOT };
	/* A task and its stack are both freed after a grace period. */
	rcu_read_lock();
	task = find_task(address);
	if (task) {
		unsigned long switches = READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);

		sp_get_origin(task, origin);
		if (refcount_read(&task->stack_refcount))
			walk(task, NULL, NULL, buffer, stack);
		/* If it ran meanwhile, the frames may be from two different stacks. */
		if (task != current &&
		    (READ_ONCE(task->on_cpu) ||
		     switches != READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw))) {
			stack->depth = 0;
			stack->end = SP_STACK_TASK_RUNNING;
		}
	}
	rcu_read_unlock();
	return task;
}
