// SPDX-License-Identifier: GPL-2.0-or-later
/* Moves a handler's staged output to the ring. */
#include "contexts.h"
#include "losses.h"
#include "ring.h"

void sp_deliver(struct sp_context *c)
{
	const struct sp_record *first = (const struct sp_record *)c->staged;
	size_t rest_size = c->stage_next - first->payload;

	/* A deferred timer has released its locks after its snapshot, so it can wait. */
	if (c->may_sleep && c->locked && !sp_is_session_context(c))
		sp_ring_throttle();
	if (sp_is_session_context(c)
		    ? sp_ring_put_waiting(first, first->payload, rest_size)
		    : sp_ring_put(SP_PRIORITY_OUTPUT, first, first->payload, rest_size))
		return;
	if (sp_is_atomic_context(c))
		sp_ring_note_overflow();
	sp_count_lost_output(c->staged, c->stage_next);
}
