/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an invocation offers to the rest of the runtime: staged output, and state between calls. */
#ifndef SPILE_CORE_CONTEXT_H
#define SPILE_CORE_CONTEXT_H

#include "base/platform.h"

#define SP_STAGE_SIZE (16 * 1024)
#define SP_RECORD_MAX (SP_STAGE_SIZE - sizeof(struct sp_record)) /* payload bytes */

/* The statements, and the steps of work in the runtime, between two calls of sp_relax(). */
#define SP_ACTION_SLICE 256
#define SP_WORK_SLICE 1024

/* For a loop whose length the script or a program chooses. A step is some tens of instructions. */
static inline void sp_pace(struct sp_context *c, sp_u32 steps)
{
	c->work += steps;
	if (sp_unlikely(c->work >= SP_WORK_SLICE)) {
		c->work = 0;
		sp_relax(c);
	}
}

/* Appends to the script's output. Nothing is written once the handler has stopped. */
void sp_write(struct sp_context *c, const char *bytes, sp_size size);

/* Stages a record of at most SP_RECORD_MAX bytes and returns its payload, for filling at once. */
void *sp_stage_record(struct sp_context *c, sp_u32 type, sp_size size);

/* Hands what is staged to sp_deliver(). The end of a handler does this by itself. */
void sp_flush(struct sp_context *c);

enum sp_state_slot {
	SP_STATE_MATCH,
	SP_STATE_TOKENIZE,
	SP_STATE_STACKS,
	SP_STATE_VARIABLES,
};

/*
 * sp_context.dirty has a bit for each state that is in use, and this one for anything else that
 * outlasts the handler: output, locks, or a change to its limits.
 */
#define SP_DIRTY_CONTEXT (1U << SP_STATE_SLOTS)

void *sp_new_context_state(struct sp_context *c, enum sp_state_slot slot, sp_size size);

/*
 * Memory that keeps its contents for the rest of the invocation. A slot's `size` never varies. On
 * an invocation's first call *fresh is set and the contents are stale. NULL after sp_skip().
 */
static SP_ALWAYS_INLINE void *sp_context_state(struct sp_context *c, enum sp_state_slot slot,
					       sp_size size, bool *fresh)
{
	if (sp_unlikely(!c->states[slot]) && !sp_new_context_state(c, slot, size))
		return NULL;
	*fresh = !(c->dirty & 1U << slot);
	c->dirty |= 1U << slot;
	return c->states[slot];
}

#endif
