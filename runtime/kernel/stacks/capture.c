// SPDX-License-Identifier: GPL-2.0-or-later
/* Each context's room for stacks, and the functions that take one. */
#include <linux/slab.h>

#include "capture.h"
#include "cuts.h"
#include "functions.h"
#include "../memory.h"

#define MOST_KERNEL_FRAMES 256

enum side {
	KERNEL,
	USER,
	SIDES,
};

/* The kernel's frames end where the user's begin, so that together they are one stack. */
struct workspace {
	struct sp_user_walk user;
	struct sp_frame_buffer buffers[SIDES], spare;
	struct sp_stack stacks[SIDES];
};

/* Lasts for one invocation. */
struct progress {
	bool walked[SIDES], counted[SIDES];
};

static struct workspace **workspaces;
static u32 workspace_count;

static struct workspace *create_workspace(u32 kernel_depth, u32 user_depth)
{
	const u32 depths[] = { kernel_depth, user_depth, kernel_depth };
	const u32 total = 2 * kernel_depth + user_depth;
	struct workspace *workspace = sp_allocate_gently(
		sizeof(*workspace) + total * (sizeof(struct sp_unwind_frame) + sizeof(u64)));
	struct sp_frame_buffer next;
	u32 i;

	if (!workspace)
		return NULL;
	memset(workspace, 0, sizeof(*workspace));
	workspace->user.walk.cache = &workspace->user.cache;
	next.frames = (struct sp_unwind_frame *)(workspace + 1);
	next.addresses = (u64 *)(next.frames + total);
	for (i = 0; i < ARRAY_SIZE(depths); i++) {
		next.capacity = depths[i];
		*(i < SIDES ? &workspace->buffers[i] : &workspace->spare) = next;
		next.frames += depths[i];
		next.addresses += depths[i];
	}
	return workspace;
}

int sp_capture_open(void)
{
	u32 depth = max(sp_script.limits.backtrace, 1U);

	workspaces = kvcalloc(sp_context_count(), sizeof(void *), GFP_KERNEL);
	if (!workspaces)
		return -ENOMEM;
	for (; workspace_count < sp_context_count(); workspace_count++) {
		workspaces[workspace_count] =
			create_workspace(min_t(u32, depth, MOST_KERNEL_FRAMES), depth);
		if (!workspaces[workspace_count])
			return -ENOMEM;
	}
	return 0;
}

void sp_capture_close(void)
{
	while (workspace_count)
		kvfree(workspaces[--workspace_count]);
	kvfree(workspaces);
	workspaces = NULL;
}

static inline struct progress *progress_of(struct sp_context *c)
{
	bool fresh;
	struct progress *progress = sp_context_state(c, SP_STATE_STACKS, sizeof(*progress), &fresh);

	if (progress && fresh)
		*progress = (struct progress){};
	return progress;
}

static void walk_kernel(struct sp_context *c, struct workspace *workspace)
{
	const struct sp_frame_buffer *buffer = &workspace->buffers[KERNEL];
	struct sp_stack *stack = &workspace->stacks[KERNEL];
	u32 first;

	sp_walk_kernel_stack(c, buffer, stack);
	first = buffer->capacity - stack->depth;
	stack->frames = memmove(buffer->frames + first, buffer->frames,
				stack->depth * sizeof(*buffer->frames));
	stack->addresses = memmove(buffer->addresses + first, buffer->addresses,
				   stack->depth * sizeof(*buffer->addresses));
}

static inline void walk_once(struct sp_context *c, struct progress *progress, enum side side)
{
	struct workspace *workspace = workspaces[c->index];

	if (progress->walked[side])
		return;
	progress->walked[side] = true;
	if (unlikely(sp_event_of(c)->flags & SP_EVENT_GUEST))
		workspace->stacks[side] = (struct sp_stack){ .end = SP_STACK_IN_GUEST };
	else if (side == KERNEL)
		walk_kernel(c, workspace);
	else
		sp_walk_user_stack(c, &workspace->user, NULL, &workspace->buffers[USER],
				   &workspace->stacks[USER]);
}

static void count_if_cut(const struct sp_stack *stack)
{
	if (sp_is_cut(stack->end))
		sp_count_cut(stack->end, stack->depth ? stack->frames[stack->depth - 1].object : 0);
}

/* A cut counts only if it took away some of the `wanted` frames. */
static inline struct sp_stack take(struct sp_context *c, enum side side, u64 wanted)
{
	const struct sp_stack *stack = &workspaces[c->index]->stacks[side];
	struct progress *progress = progress_of(c);

	if (!progress)
		return (struct sp_stack){ .end = SP_UNWIND_ROOT };
	walk_once(c, progress, side);
	if (unlikely(stack->end != SP_UNWIND_ROOT) && stack->depth < wanted &&
	    !progress->counted[side]) {
		progress->counted[side] = true;
		count_if_cut(stack);
	}
	return *stack;
}

struct sp_stack sp_user_stack(struct sp_context *c)
{
	return take(c, USER, U64_MAX);
}

struct sp_stack sp_kernel_stack(struct sp_context *c)
{
	return take(c, KERNEL, U64_MAX);
}

struct sp_stack sp_probed_stack(struct sp_context *c, u32 wanted)
{
	return take(c, sp_event_is_in_user_mode(sp_event_of(c)) ? USER : KERNEL, wanted);
}

struct sp_stack sp_user_stack_from(struct sp_context *c, const struct sp_start_override *override)
{
	struct workspace *workspace = workspaces[c->index];
	struct progress *progress = progress_of(c);
	struct sp_stack stack = { .end = SP_UNWIND_ROOT };

	if (!progress)
		return stack;
	progress->walked[USER] = false;
	sp_walk_user_stack(c, &workspace->user, override, &workspace->buffers[USER], &stack);
	sp_pace(c, SP_WORK_SLICE);
	count_if_cut(&stack);
	return stack;
}

void sp_prepare_user_stack(struct sp_context *c)
{
	struct progress *progress = progress_of(c);

	if (progress)
		walk_once(c, progress, USER);
}

void sp_prepare_probed_stack(struct sp_context *c)
{
	if (sp_event_is_in_user_mode(sp_event_of(c)))
		sp_prepare_user_stack(c);
}

static inline sp_string intern(struct sp_context *c, struct sp_stack *stack,
			       const struct sp_origin *origin)
{
	if (!stack->depth && stack->end == SP_UNWIND_ROOT)
		return SP_EMPTY;
	if (unlikely(stack->depth > SP_MAX_STACK_DEPTH)) {
		if (!sp_is_cut(stack->end))
			sp_count_cut(SP_UNWIND_TOO_DEEP, 0);
		stack->depth = SP_MAX_STACK_DEPTH;
		stack->end = SP_UNWIND_TOO_DEEP;
	}
	return sp_backtrace_intern(c, stack, origin);
}

static inline sp_string intern_current(struct sp_context *c, struct sp_stack stack)
{
	struct sp_origin origin;

	sp_get_origin(current, &origin);
	return intern(c, &stack, &origin);
}

sp_string sp_ubacktrace(struct sp_context *c)
{
	return intern_current(c, take(c, USER, U64_MAX));
}

sp_string sp_backtrace(struct sp_context *c)
{
	return intern_current(c, sp_kernel_stack(c));
}

sp_string sp_full_backtrace(struct sp_context *c)
{
	struct sp_stack stack = sp_kernel_stack(c), user;

	if (stack.end == SP_STACK_IN_GUEST)
		return intern_current(c, stack);
	user = sp_user_stack(c);
	stack.depth += user.depth;
	if (sp_is_cut(user.end))
		stack.end = user.end;
	return intern_current(c, stack);
}

sp_string sp_task_backtrace(struct sp_context *c, sp_long task)
{
	struct sp_origin origin;
	struct sp_stack stack;

	if (task == (unsigned long)current && !sp_event_is_in_user_mode(sp_event_of(c)))
		return sp_backtrace(c);
	if (!sp_walk_task_stack(task, &workspaces[c->index]->spare, &stack, &origin)) {
		sp_fail(c, "task_backtrace: 0x%llx is not the address of a task", task);
		return SP_EMPTY;
	}
	sp_pace(c, SP_WORK_SLICE);
	count_if_cut(&stack);
	return intern(c, &stack, &origin);
}

static sp_string callers(struct sp_context *c, enum side side, sp_long levels)
{
	u64 wanted = levels < 0 ? U64_MAX : levels + 1ULL;
	struct sp_stack stack = take(c, side, wanted);

	if (stack.depth > wanted || (stack.depth == wanted && sp_is_cut(stack.end))) {
		stack.depth = wanted;
		stack.end = SP_STACK_SLICED;
	}
	return intern_current(c, stack);
}

sp_string sp_callers(struct sp_context *c, sp_long levels)
{
	return callers(c, KERNEL, levels);
}

sp_string sp_ucallers(struct sp_context *c, sp_long levels)
{
	return callers(c, USER, levels);
}

static sp_long address_at(struct sp_context *c, enum side side, sp_long level)
{
	struct sp_stack stack = take(c, side, level + 1ULL);

	if (level >= 0 && level < stack.depth)
		return stack.addresses[level];
	sp_fail(c, "no %s backtrace at level %lld: it has %u frames",
		side == USER ? "user" : "kernel", level, stack.depth);
	return 0;
}

sp_long sp_stack(struct sp_context *c, sp_long level)
{
	return address_at(c, KERNEL, level);
}

sp_long sp_ustack(struct sp_context *c, sp_long level)
{
	return address_at(c, USER, level);
}

sp_long sp_caller_addr(struct sp_context *c)
{
	struct sp_stack stack = sp_probed_stack(c, 2);

	return stack.depth > 1 ? stack.addresses[1] : 0;
}
