/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One invocation of a handler. Its temporary strings, large locals and staged output live here and
 * not on the kernel's stack. A runtime call that fails sets `status` and returns 0 or the empty
 * string; generated code tests sp_stopped() before it acts on the result.
 */
#ifndef SPILE_CONTEXT_H
#define SPILE_CONTEXT_H

#include <spile/types.h>

#define SP_MESSAGE_SIZE 512
#define SP_PRINT_BUFFER_SIZE 256
#define SP_STATE_SLOTS 8

enum sp_status {
	SP_RUNNING,
	SP_FAILED,  /* an error that try/catch can take */
	SP_ABORTED, /* abort(): leave the handler, with no error */
	SP_SKIPPED, /* the event is given up, and has been counted */
};

struct sp_context {
	const struct sp_probe *probe;
	const char *site; /* for errors, such as "operator '/' at a.stp:3:9"; or NULL */
	enum sp_status status;
	sp_u32 dirty; /* the runtime's: what must be reset afterwards; one store clears both */
	int nesting_left;
	sp_long actions_left;
	unsigned long stack_limit; /* a script function is not entered below this address */

	/* A stack of temporary memory. Generated code saves and restores `scratch` to free it. */
	char *scratch, *scratch_end;

	/* The thread whose shards it may use. Another thread's exec can change tid() meanwhile. */
	int shard_tid;

	/* The rest is the runtime's. */
	const struct sp_event *event;
	sp_long actions_banked; /* handed to actions_left a slice at a time */
	sp_u32 string_capacity; /* the longest text: MAXSTRINGLEN - 1 */
	sp_u32 index;		/* of this context, below sp_context_count() */
	sp_u32 slot;		/* where it accumulates: `index`, or 0 if it owns the totals */
	sp_u32 work;		/* see sp_pace() */
	bool may_sleep;		/* sp_take_locks() clears it; a caller of sp_spin_lock() must */
	bool locked;		/* it may use globals: sp_lock() is done, or not needed */
	bool message_is_users;	/* it came from error() */
	char *staged, *stage_next, *stage_end;
	struct sp_record *open_text; /* the text record that ends at stage_next, or NULL */
	void *states[SP_STATE_SLOTS];
	char message[SP_MESSAGE_SIZE];
	char printf_buffer[SP_PRINT_BUFFER_SIZE]; /* on the stack, each call would clear it */
};

/* One of the parts of an array that handlers index only by tid(), with a lock of its own. */
struct sp_shard {
	int holder;
	struct sp_array *array;
} __attribute__((__aligned__(64)));

/* Guards one global. Zero-filled is unlocked. */
struct sp_lock {
	int holder;
	sp_u32 shard_mask;
	struct sp_shard *shards;
	void *per_cpu; /* the runtime's; set up for the locks in sp_script.shared_locks */

	/* What CPUs add to side by side, if taking the lock exclusively must collect that. */
	sp_long *counter;
	/* Likewise, but only for sp_snapshot(). At most one of the three is set. */
	struct sp_array **array;
	struct sp_statistic **statistic;
} __attribute__((__aligned__(64)));

enum sp_lock_mode {
	SP_LOCK_EXCLUSIVE,
	SP_LOCK_SHARED, /* all who hold it so only add to the global, or all only read it */
	SP_LOCK_SHARD,	/* only the current thread's shard */
};

struct sp_lock_request {
	struct sp_lock *lock; /* NULL ends a list, which is never empty */
	enum sp_lock_mode mode;
};

/* Raises an error, unless the handler is stopping already. */
void sp_fail(struct sp_context *c, const char *format, ...) SP_PRINTF_LIKE(2, 3);

/* Clears an SP_FAILED status and returns its message as a temporary. */
sp_string sp_catch(struct sp_context *c);

bool sp_take_locks(struct sp_context *c, const struct sp_lock_request *requests);
bool sp_renew_actions(struct sp_context *c);
void sp_fail_for_scratch(struct sp_context *c) __attribute__((__cold__));

static inline bool sp_stopped(const struct sp_context *c)
{
	return sp_unlikely(c->status != SP_RUNNING);
}

/*
 * Takes all of a handler's locks, which every handler lists in the same order, and keeps them
 * until it returns. A second call does nothing. False if the event is skipped.
 */
static inline bool sp_lock(struct sp_context *c, const struct sp_lock_request *requests)
{
	return c->locked || sp_take_locks(c, requests);
}

/*
 * In place of sp_lock(), for a deferred timer's handler. It holds the locks only while it detaches
 * what the CPUs have added. The handler then has those totals to itself, and may go on sleeping.
 */
bool sp_snapshot(struct sp_context *c, const struct sp_lock_request *requests);
/* Brings every global up to date for end and error, which run alone and take no locks. */
void sp_snapshot_all(struct sp_context *c);

/* "+=" on a counter. Its lock is held in either mode, unless only begin and end read it. */
void sp_add_to_counter(struct sp_context *c, struct sp_lock *lock, sp_long amount);

/* Charges `count` statements to MAXACTION. Every loop and every function does. */
static inline bool sp_step(struct sp_context *c, int count)
{
	c->actions_left -= count;
	return sp_likely(c->actions_left >= 0) || sp_renew_actions(c);
}

/* Sets `stack_limit`. A handler that calls script functions starts with this. */
void sp_limit_stack(struct sp_context *c);

/* Starts a script function. If it returns true, sp_leave_function() must follow. */
bool sp_enter_function(struct sp_context *c);

static inline void sp_leave_function(struct sp_context *c)
{
	c->nesting_left++;
}

/* `size` bytes of temporary memory, aligned to 8; or NULL with an error raised. */
static inline void *sp_scratch(struct sp_context *c, sp_size size)
{
	char *block = (char *)(((sp_size)c->scratch + 7) & ~(sp_size)7);

	if (sp_unlikely(size > __LONG_MAX__ || (long)size > c->scratch_end - block)) {
		sp_fail_for_scratch(c);
		return (void *)0;
	}
	c->scratch = block + size;
	return block;
}

#endif
