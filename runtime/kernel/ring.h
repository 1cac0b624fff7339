/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The buffer between handlers and staprun: many writers in any context, one reader, one order.
 */
#ifndef SPILE_KERNEL_RING_H
#define SPILE_KERNEL_RING_H

#include "provider.h"

/* A full ring refuses output first, so that there is room left to say why the run ended. */
enum sp_urgency {
	SP_URGENCY_OUTPUT,
	SP_URGENCY_ERROR,
	SP_URGENCY_CONTROL,
};

int sp_ring_create(size_t size);
/* The reader has gone: nobody waits for room any more. */
void sp_ring_abandon(void);
void sp_ring_destroy(void);
size_t sp_ring_size(void);

/* False if there is no room. */
bool sp_ring_put(enum sp_urgency urgency, const struct sp_record *header, const void *rest,
		 size_t rest_size);
/* Sleeps until there is room. False only if the task is killed or the ring abandoned. */
bool sp_ring_put_waiting(const struct sp_record *header, const void *rest, size_t rest_size);

/* A handler that cannot wait has found no room. For a second, holding others back is futile. */
void sp_ring_note_flood(void);

extern bool sp_ring_may_be_crowded;

void sp_ring_wait_while_crowded(void);

/* Holds a sleepable handler back for one batch, if the ring is nearly full and is being read. */
static inline void sp_ring_throttle(void)
{
	if (unlikely(READ_ONCE(sp_ring_may_be_crowded)))
		sp_ring_wait_while_crowded();
}

/* Ends the reader's pause between batches. Any context. */
void sp_ring_wake_reader(void);

ssize_t sp_ring_read(char __user *to, size_t size);

#endif
