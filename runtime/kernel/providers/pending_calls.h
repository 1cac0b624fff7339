/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls that have been entered and have not returned: of user functions, and system calls. */
#ifndef SPILE_KERNEL_PROVIDERS_PENDING_CALLS_H
#define SPILE_KERNEL_PROVIDERS_PENDING_CALLS_H

#include <linux/rbtree.h>

#include "calls.h"

/*
 * Identifies a call within its process, and not within its thread, because a coroutine may move to
 * another thread.
 */
struct sp_frame_key {
	unsigned long stack; /* a goroutine, SP_SYSTEM_CALL_STACK, or else 0 */
	/* The stack pointer at entry. For a goroutine, its depth; for a system call, the task. */
	unsigned long place;
};

#define SP_SYSTEM_CALL_STACK ULONG_MAX
/* Of the system call that the current task is in. */
#define SP_SYSTEM_CALL_KEY (&(struct sp_frame_key){ SP_SYSTEM_CALL_STACK, (unsigned long)current })

/* There is one for each probe on a call. Tail calls share a frame, so a frame has a list of them.
 */
struct sp_pending_call {
	struct sp_pending_call *next; /* a newer call comes first */
	const void *probe;
	struct sp_saved_values values; /* of @entry */
	unsigned long function;
	union {
		unsigned long return_address;
		unsigned long slot; /* of a jump: where it loaded `function` from, or 0 */
	};
	unsigned long registers; /* a hash of the callee-saved ones at entry */
	u32 tail_depth;		 /* how many older calls share its frame, at most */
	u32 flags;		 /* the provider's */

	/* Private. */
	const struct task_struct *thread;
	struct rb_node node;
	struct list_head lru; /* only if it has been displaced */
	struct sp_frame_key key;
	pid_t process;
};

/* Each start needs a stop. Starting reports its own errors. */
int sp_pending_calls_start(void);
void sp_pending_calls_stop(void);

/* The rest run in the task that makes the call, never in an interrupt. */

/* All zeros but for `probe`. NULL if the script's memory is spent. */
struct sp_pending_call *sp_pending_call_new(const void *probe, bool may_sleep);
/* Frees it with its values, and returns the next. */
struct sp_pending_call *sp_pending_call_free(struct sp_pending_call *call);

/* Removes a frame's list, which the caller then owns. NULL if it has none. */
struct sp_pending_call *sp_pending_calls_take(const struct sp_frame_key *key);
/* Stores a list, which may be NULL. It goes at exit or exec, and a forked child gets a copy. */
void sp_pending_calls_put(const struct sp_frame_key *key, struct sp_pending_call *calls);

/*
 * Stores a list whose frame another call has reused. Either an exception has abandoned it, or a
 * coroutine library has copied its stack away and will copy it back. Only the newest are kept.
 */
void sp_pending_calls_displace(const struct sp_frame_key *key, struct sp_pending_call *calls);
struct sp_pending_call *sp_pending_calls_take_displaced(const struct sp_frame_key *key,
							unsigned long registers);

/* Warns of the calls that there was no memory for. */
void sp_pending_calls_report(void);

#endif
