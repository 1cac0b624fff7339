/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the portable core needs from its surroundings. runtime/kernel implements it for the
 * module and testsuite/unit/platform.c for user space. The core includes no kernel header, and
 * uses the compiler's __atomic builtins. Unless marked, each call is safe in any context, NMI too.
 */
#ifndef SPILE_CORE_BASE_PLATFORM_H
#define SPILE_CORE_BASE_PLATFORM_H

#include <spile/script.h>

#include "formats/freestanding.h"
#include "formats/protocol.h"

#define SP_ALLOC_MAX (64 * 1024)
#define SP_CACHE_LINE 64
#define SP_NOINLINE __attribute__((__noinline__))

/* Why an event was given up. Each cause is counted and reported once, with its remedy. */
enum sp_skip_cause {
	SP_SKIP_NESTED,
	SP_SKIP_LOCK,
	SP_SKIP_NO_CONTEXT,
	SP_SKIP_RESERVE,
	SP_SKIP_BUDGET,
	SP_SKIP_OVERLOAD,
	SP_SKIP_CAUSES,
};

/* Stops the handler and counts its event. In begin and end it raises an error instead. */
void sp_skip(struct sp_context *c, enum sp_skip_cause cause);

/* Counts a string that was too long, for the report at the end of the run. */
void sp_count_truncated_string(void);

/*
 * Up to SP_ALLOC_MAX uninitialised bytes from the budget, aligned to 16, and to SP_CACHE_LINE if
 * `size` is a multiple of that. NULL after sp_skip(). Unloading frees whatever is left.
 */
void *sp_alloc(struct sp_context *c, sp_size size);
/* The same, for a caller that can do without: failure has no effect. */
void *sp_try_alloc(struct sp_context *c, sp_size size);
void sp_free(void *block, sp_size size);
/* All that sp_alloc() may give out, in bytes. */
sp_u64 sp_memory_budget(void);

/* A lock for a few instructions' work. Zero-filled is unlocked. */
struct sp_spinlock {
	int holder;
	unsigned long interrupt_state;
};

/* False if this CPU interrupted the holder, or the wait grew too long. */
bool sp_spin_lock(struct sp_spinlock *lock);
void sp_spin_unlock(struct sp_spinlock *lock);

sp_u32 sp_cpu_count(void);
sp_u32 sp_context_count(void);

/* Lets other tasks run if the handler may sleep. Long loops in the runtime call it. */
void sp_relax(struct sp_context *c);

/* So many bytes were allocated since the last collection, and may be garbage. Any context. */
void sp_note_collectable(sp_u64 size);

/* Sleeps until every handler that is running now has returned. Not for handlers. */
void sp_wait_for_handlers(void);

/* False on a bad address, with no error raised. User pages are brought in if c->may_sleep. */
bool sp_read_kernel(void *to, sp_u64 address, sp_size size);
bool sp_read_user(struct sp_context *c, void *to, sp_u64 address, sp_size size);

/* Passes on the records from c->staged to c->stage_next, or counts them as lost. */
void sp_deliver(struct sp_context *c);

#endif
