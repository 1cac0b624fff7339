/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking stacks. Each side is walked at most once in an invocation. */
#ifndef SPILE_KERNEL_STACKS_CAPTURE_H
#define SPILE_KERNEL_STACKS_CAPTURE_H

#include "objects.h"
#include "place.h"
#include "spaces.h"

/* Room for frames. */
struct sp_frame_buffer {
	struct sp_unwind_frame *frames;
	u64 *addresses;
	u32 capacity;
};

/* What a walk of a user stack works in. There is one for each context. */
struct sp_user_walk {
	struct sp_unwind_walk walk;
	struct sp_context *c;
	struct sp_mapping found;
	bool met_generated_code;
	struct sp_unwind_cache cache;
};

struct sp_start_override {
	u64 pc, sp, fp;
};

/* `override` may be NULL. */
void sp_walk_user_stack(struct sp_context *c, struct sp_user_walk *user,
			const struct sp_start_override *override,
			const struct sp_frame_buffer *buffer, struct sp_stack *stack);
void sp_walk_kernel_stack(const struct sp_context *c, const struct sp_frame_buffer *buffer,
			  struct sp_stack *stack);
/* `address` comes from the script. False if it is no task's. */
bool sp_walk_task_stack(u64 address, const struct sp_frame_buffer *buffer, struct sp_stack *stack,
			struct sp_origin *origin);

static inline void sp_get_origin(const struct task_struct *task, struct sp_origin *origin)
{
	BUILD_BUG_ON(sizeof(origin->name) != sizeof(task->comm));
	origin->pid = task->tgid;
	memcpy(origin->name, task->comm, sizeof(origin->name));
}

int sp_capture_open(void);
void sp_capture_close(void);

/* The frames last until the invocation ends, or until a call of the last function here. */
struct sp_stack sp_user_stack(struct sp_context *c);
struct sp_stack sp_kernel_stack(struct sp_context *c);
/* Of the side that the probe is on, for a caller that needs only the first `wanted` frames. */
struct sp_stack sp_probed_stack(struct sp_context *c, u32 wanted);
struct sp_stack sp_user_stack_from(struct sp_context *c, const struct sp_start_override *override);

#endif
