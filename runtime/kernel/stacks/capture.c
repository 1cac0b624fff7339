// SPDX-License-Identifier: GPL-2.0-or-later
/* Each context's stack buffers, and the tapset functions that capture the current task's stacks. */
#include <linux/slab.h>

#include "capture.h"
#include "interpreters.h"
#include "truncation.h"
#include "../kvalloc.h"

#define MAX_KERNEL_FRAMES 256

enum side {
	KERNEL,
	USER,
	SIDES,
};

struct workspace {
	struct sp_user_walk user;
	struct sp_frame_buffer buffers[SIDES];
	struct sp_stack stacks[SIDES];
};

/* Reset for each run of a handler. */
struct progress {
	bool walked[SIDES], counted[SIDES], counted_missing;
};

static struct workspace **workspaces;
static u32 workspace_count;

static struct workspace *create_workspace(u32 kernel_depth, u32 user_depth)
{
	const u32 total = kernel_depth + user_depth + sp_script_frame_room(user_depth);
	struct workspace *workspace = sp_allocate_gently(
		sizeof(*workspace) + total * (sizeof(struct sp_unwind_frame) + sizeof(u64)));
	struct sp_unwind_frame *frames;
	u64 *addresses;

	if (!workspace)
		return NULL;
	memset(workspace, 0, sizeof(*workspace));
	frames = (struct sp_unwind_frame *)(workspace + 1);
	addresses = (u64 *)(frames + total);
	workspace->buffers[KERNEL] = (struct sp_frame_buffer){ frames, addresses, kernel_depth };
	workspace->buffers[USER] = (struct sp_frame_buffer){ frames + kernel_depth,
							     addresses + kernel_depth, user_depth };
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
			create_workspace(min_t(u32, depth, MAX_KERNEL_FRAMES), depth);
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

/* Moves the frames to the end of the buffer, where those of the user stack will follow them. */
static void align_to_end(const struct sp_frame_buffer *buffer, struct sp_stack *stack)
{
	const u32 first = buffer->capacity - stack->depth;

	stack->frames = memmove(buffer->frames + first, buffer->frames,
				stack->depth * sizeof(*buffer->frames));
	stack->addresses = memmove(buffer->addresses + first, buffer->addresses,
				   stack->depth * sizeof(*buffer->addresses));
}

static void walk_kernel(struct sp_context *c, struct workspace *workspace)
{
	sp_walk_kernel_stack(c, &workspace->buffers[KERNEL], &workspace->stacks[KERNEL]);
	align_to_end(&workspace->buffers[KERNEL], &workspace->stacks[KERNEL]);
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

static void count_if_truncated(const struct sp_stack *stack)
{
	u32 depth = stack->depth;

	if (!sp_is_truncated(stack->end))
		return;
	while (depth && !sp_is_native_frame(&stack->frames[depth - 1]))
		depth--;
	sp_count_truncation(stack->end, depth ? stack->frames[depth - 1].object : 0);
}

/* A truncation is counted once, and only if it lost some of the first `wanted` native frames. */
static noinline void count_truncation_once(const struct sp_stack *stack, bool *is_counted,
					   u64 wanted)
{
	if (*is_counted || !wanted || sp_native_index(stack, wanted - 1) < stack->depth)
		return;
	*is_counted = true;
	count_if_truncated(stack);
}

static __always_inline struct sp_stack capture(struct sp_context *c, enum side side, u64 wanted)
{
	const struct sp_stack *stack = &workspaces[c->index]->stacks[side];
	struct progress *progress = progress_of(c);

	if (!progress)
		return (struct sp_stack){ .end = SP_UNWIND_COMPLETE };
	walk_once(c, progress, side);
	if (unlikely(stack->end != SP_UNWIND_COMPLETE))
		count_truncation_once(stack, &progress->counted[side], wanted);
	return *stack;
}

static noinline void count_missing_once(struct sp_context *c, u32 causes)
{
	struct progress *progress = progress_of(c);

	if (!progress->counted_missing)
		sp_count_missing_frames(causes);
	progress->counted_missing = true;
}

/* For a caller that keeps the script frames. */
static __always_inline struct sp_stack capture_with_scripts(struct sp_context *c, enum side side,
							    u64 wanted)
{
	const struct sp_stack stack = capture(c, side, wanted);

	if (unlikely(stack.missing))
		count_missing_once(c, stack.missing);
	return stack;
}

struct sp_stack sp_user_stack(struct sp_context *c)
{
	return capture_with_scripts(c, USER, U64_MAX);
}

struct sp_stack sp_kernel_stack(struct sp_context *c)
{
	return capture(c, KERNEL, U64_MAX);
}

struct sp_stack sp_probed_stack(struct sp_context *c, u32 wanted)
{
	return capture(c, sp_event_is_in_user_mode(sp_event_of(c)) ? USER : KERNEL, wanted);
}

/* Takes a buffer for another stack. If the current task's is wanted later, it is walked again. */
static const struct sp_frame_buffer *borrow_buffer(struct sp_context *c, enum side side)
{
	struct progress *progress = progress_of(c);

	if (progress)
		progress->walked[side] = false;
	return &workspaces[c->index]->buffers[side];
}

struct sp_stack sp_user_stack_from(struct sp_context *c, const struct sp_start_override *override)
{
	struct sp_stack stack;

	sp_walk_user_stack(c, &workspaces[c->index]->user, override, borrow_buffer(c, USER),
			   &stack);
	sp_pace(c, SP_WORK_SLICE);
	count_if_truncated(&stack);
	return stack;
}

struct sp_stack sp_user_stack_of(struct sp_context *c, struct sp_other_task *other)
{
	struct sp_stack stack;

	sp_walk_other_user_stack(c, &workspaces[c->index]->user, other, borrow_buffer(c, USER),
				 &stack);
	return stack;
}

struct sp_stack sp_kernel_stack_of(struct sp_context *c, struct task_struct *task)
{
	const struct sp_frame_buffer *buffer = borrow_buffer(c, KERNEL);
	struct sp_stack stack;

	sp_walk_other_kernel_stack(task, buffer, &stack);
	align_to_end(buffer, &stack);
	return stack;
}

/* These two run before the handler takes its locks, while it may still wait for tables. */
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
	if (!stack->depth && stack->end == SP_UNWIND_COMPLETE)
		return SP_EMPTY;
	if (unlikely(stack->depth > SP_MAX_STACK_DEPTH)) {
		if (!sp_is_truncated(stack->end))
			sp_count_truncation(SP_UNWIND_TOO_DEEP, 0);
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
	return intern_current(c, capture_with_scripts(c, USER, U64_MAX));
}

sp_string sp_backtrace(struct sp_context *c)
{
	return intern_current(c, sp_kernel_stack(c));
}

sp_string sp_full_backtrace(struct sp_context *c)
{
	struct sp_stack stack = sp_kernel_stack(c);

	if (stack.end != SP_STACK_IN_GUEST)
		stack = sp_join_stacks(stack, sp_user_stack(c));
	return intern_current(c, stack);
}

sp_string sp_intern_task_stack(struct sp_context *c, struct sp_stack stack,
			       const struct sp_origin *origin)
{
	sp_pace(c, SP_WORK_SLICE);
	count_if_truncated(&stack);
	sp_count_missing_frames(stack.missing);
	return intern(c, &stack, origin);
}

static sp_string callers(struct sp_context *c, enum side side, sp_long levels)
{
	u64 wanted = levels < 0 ? U64_MAX : levels + 1ULL;
	struct sp_stack stack = capture_with_scripts(c, side, wanted);
	const u32 last = sp_native_index(&stack, wanted - 1);

	if (last + 1 < stack.depth || (last < stack.depth && sp_is_truncated(stack.end))) {
		stack.depth = last + 1;
		stack.end = SP_STACK_LIMITED;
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

static u32 native_depth(const struct sp_stack *stack)
{
	u32 depth = 0;

	for (u32 i = 0; i < stack->depth; i++)
		depth += sp_is_native_frame(&stack->frames[i]);
	return depth;
}

static sp_long address_at(struct sp_context *c, enum side side, sp_long level)
{
	struct sp_stack stack = capture(c, side, level + 1ULL);
	const u32 index = sp_native_index(&stack, level);

	if (index < stack.depth)
		return stack.addresses[index];
	sp_fail(c, "no %s backtrace at level %lld: it has %u frames",
		side == USER ? "user" : "kernel", level, native_depth(&stack));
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
	const u32 index = sp_native_index(&stack, 1);

	return index < stack.depth ? stack.addresses[index] : 0;
}
