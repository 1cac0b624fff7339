/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values that @entry carries from the entry of a call to its return. */
#ifndef SPILE_KERNEL_PROVIDERS_CALLS_H
#define SPILE_KERNEL_PROVIDERS_CALLS_H

#include "../provider.h"
#include <spile/providers/pairing.h>

/* A list of values. The entry handler creates it, through sp_event.call. */
struct sp_call {
	struct sp_call *next_value;
	u32 size; /* as allocated */
	u32 slot;
	sp_long number;
	sp_string text;

	/* In the first value only, while it is pending. */
	struct hlist_node node;
	const struct task_struct *task;
	const void *probe;
	unsigned long frame;

	char bytes[];
};

void sp_call_free(struct sp_call *call); /* accepts NULL */

/* For tapset/probe_internals.stp. */
void sp_entry_save_long(struct sp_context *c, sp_long slot, sp_long number);
void sp_entry_save_string(struct sp_context *c, sp_long slot, sp_string text);
sp_long sp_entry_long(struct sp_context *c, sp_long slot);
sp_string sp_entry_string(struct sp_context *c, sp_long slot);

/* The entry handler that is paired with `point`, a member of `group`; or NULL. */
const struct sp_probe *sp_entry_probe(const struct sp_probe_group *group, const void *point,
				      size_t point_size);

/*
 * A place for calls between entry and return, where the kernel offers none. A task uses only its
 * own, and never from an interrupt; they are freed when it exits. Each start needs a stop.
 */
int sp_pending_calls_start(void);
void sp_pending_calls_stop(void);

/* `frame` is the stack pointer at entry. Calls of `probe` that were deeper are over by now. */
void sp_pending_call_add(struct sp_call *call, const void *probe, unsigned long frame);
/* The call that returns with the stack pointer at `frame`, for the caller to free; or NULL. */
struct sp_call *sp_pending_call_take(const void *probe, unsigned long frame);

#endif
