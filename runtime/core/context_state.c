// SPDX-License-Identifier: GPL-2.0-or-later
/* Memory that lasts for one invocation. Unlike the limits, it needs the allocator. */
#include "context.h"

void *sp_new_context_state(struct sp_context *c, enum sp_state_slot slot, sp_size size)
{
	/* Once one call has failed for want of it, so must the later ones. */
	c->states[slot] = sp_stopped(c) ? NULL : sp_alloc(c, size);
	return c->states[slot];
}
