/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Capturing stacks. Each handler context has buffers of its own, so a capture takes no lock. The
 * current task's kernel and user stacks are each walked once, and reused for the rest of a handler.
 *
 * A user stack is walked by core/unwind/, from tables that staprun compiles:
 *
 *   user_walk.c   supplies the registers and memory, and asks mappings.c for each frame's object
 *   direct_walk.c reads the return addresses of common frames without copying the stack
 *   mappings.c    looks in vma_cache.c, or else at the process's VMAs (vma_scan.c)
 *   objects.c     registers a file when it is first seen, and tells staprun
 *   tables.c      receives its tables
 *   script_walk.c adds script frames, if the stack passes through an interpreter
 *
 * A handler that may sleep waits for those tables (table_wait.c). For the sake of all others,
 * mmap_watch.c registers a file as soon as it is mapped, and stalls the process (stall.c).
 */
#ifndef SPILE_KERNEL_STACKS_CAPTURE_H
#define SPILE_KERNEL_STACKS_CAPTURE_H

#include "mappings.h"
#include "task_regs.h"

struct sp_frame_buffer {
	struct sp_unwind_frame *frames;
	u64 *addresses;
	u32 capacity; /* for native frames; a user stack's has sp_script_frame_room() more */
};

/* What the walk of a user stack needs of a task that is not the current one. */
struct sp_other_task {
	struct sp_address_space space;
	struct pt_regs regs;
	u64 thread_pointer;
	pgd_t *page_table;
	bool (*read)(pgd_t *page_table, void *to, u64 address, u32 size);
};

/* The state of a walk of a user stack. There is one for each context. */
struct sp_user_walk {
	struct sp_unwind_walk walk;
	struct sp_context *c;
	struct sp_other_task *other; /* NULL for the current task */
	struct sp_address_space space;
	u32 space_version; /* from sp_vma_cache_version(), before the last walk */
	struct sp_mapping found;
	struct sp_mapping kept_interpreter; /* see sp_keep_interpreter(); its object may be NULL */
	struct sp_script_walk *scripts;	    /* NULL until the walk reaches an interpreter */
	bool reads_directly; /* the memory is the current task's, and safe to touch now */
	bool has_generated_code;
	bool distrusts_frame_pointer; /* in that code, which its runtime's walker cannot unwind */
	bool is_native_only;	      /* the thread's script frames do not belong to this stack */
	bool is_corrected;	      /* it started with sp_trap_correction() */
};

/* Registers that a script gives to start from, in place of the task's. */
struct sp_start_override {
	u64 pc, sp, fp;
};

/* Each of these fills `buffer`, and points `stack` at it. `override` may be NULL. */
void sp_walk_user_stack(struct sp_context *c, struct sp_user_walk *user,
			const struct sp_start_override *override,
			const struct sp_frame_buffer *buffer, struct sp_stack *stack);
void sp_walk_other_user_stack(struct sp_context *c, struct sp_user_walk *user,
			      struct sp_other_task *other, const struct sp_frame_buffer *buffer,
			      struct sp_stack *stack);
void sp_walk_kernel_stack(const struct sp_context *c, const struct sp_frame_buffer *buffer,
			  struct sp_stack *stack);
/* A null `task` gives an empty stack. */
void sp_walk_other_kernel_stack(struct task_struct *task, const struct sp_frame_buffer *buffer,
				struct sp_stack *stack);

static inline void sp_get_origin(const struct task_struct *task, struct sp_origin *origin)
{
	BUILD_BUG_ON(sizeof(origin->name) != sizeof(task->comm));
	origin->pid = task->tgid;
	memcpy(origin->name, task->comm, sizeof(origin->name));
}

int sp_capture_open(void);
void sp_capture_close(void);

/* The frames that these give are valid until the next capture in the same context. */
struct sp_stack sp_user_stack(struct sp_context *c);
struct sp_stack sp_kernel_stack(struct sp_context *c);
/* The stack that the probe is in, for a caller that needs only the first `wanted` frames. */
struct sp_stack sp_probed_stack(struct sp_context *c, u32 wanted);
struct sp_stack sp_user_stack_from(struct sp_context *c, const struct sp_start_override *override);
/* These two leave each other's frames alone. */
struct sp_stack sp_kernel_stack_of(struct sp_context *c, struct task_struct *task);
struct sp_stack sp_user_stack_of(struct sp_context *c, struct sp_other_task *other);

/* A captured kernel stack ends in memory where the user stack begins, so joining copies nothing. */
static inline struct sp_stack sp_join_stacks(struct sp_stack kernel, struct sp_stack user)
{
	kernel.depth += user.depth;
	kernel.has_script_frames = user.has_script_frames;
	kernel.missing = user.missing;
	if (user.end != SP_UNWIND_COMPLETE)
		kernel.end = user.end;
	return kernel;
}

/* Makes a backtrace of another task's stack, and counts it if it is truncated. */
sp_string sp_intern_task_stack(struct sp_context *c, struct sp_stack stack,
			       const struct sp_origin *origin);

#endif
