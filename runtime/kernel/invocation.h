/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pool of contexts, and what the kernel layer keeps in each. */
#ifndef SPILE_KERNEL_INVOCATION_H
#define SPILE_KERNEL_INVOCATION_H

#include "provider.h"

struct sp_invocation {
	struct sp_context context;
	unsigned long sequence; /* odd while a handler runs in it */
	const struct sp_event *event;
	const struct sp_lock_request *locks; /* those that it holds, or NULL */
	unsigned long interrupt_state;	     /* from before it took them */
	u64 long_running_since;		     /* see sp_relax() */
	char *scratch_start;
};

static inline struct sp_invocation *sp_invocation_of(const struct sp_context *c)
{
	return container_of((struct sp_context *)c, struct sp_invocation, context);
}

static inline bool sp_is_session_context(const struct sp_context *c)
{
	return c->index == 0;
}

/* Whether the handler could not sleep even before it took its locks. */
bool sp_is_atomic_context(const struct sp_context *c);

int sp_contexts_create(void);
void sp_contexts_destroy(void);

/* Runs a handler in staprun's task while no other can run. */
void sp_fire_alone(const struct sp_probe *probe);
/* The same for work before the begin probes, which is neither limited nor timed. */
bool sp_run_set_up(const struct sp_probe *probe);

#endif
