/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ring buffer that carries every record from the module to staprun, in one order. */
#ifndef SPILE_KERNEL_RING_H
#define SPILE_KERNEL_RING_H

#include "provider.h"

/* A full ring refuses output first, so that there is room left to say why the run ended. */
enum sp_priority {
	SP_PRIORITY_OUTPUT,
	SP_PRIORITY_ERROR,
	SP_PRIORITY_CONTROL,
};

int sp_ring_create(size_t size);
/* The reader has gone: nobody waits for room any more. */
void sp_ring_abandon(void);
void sp_ring_destroy(void);
size_t sp_ring_size(void);

/* False if there is no room. */
bool sp_ring_put(enum sp_priority priority, const struct sp_record *header, const void *rest,
		 size_t rest_size);
/* Sleeps until there is room. False only if the task is killed or the ring abandoned. */
bool sp_ring_put_waiting(const struct sp_record *header, const void *rest, size_t rest_size);

/* An atomic handler found the ring full. For the next second, sleepable handlers do not wait. */
void sp_ring_note_overflow(void);

extern bool sp_ring_may_be_congested;

void sp_ring_wait_while_congested(void);

/* Makes a sleepable handler wait for one read, if the ring is nearly full and is being read. */
static inline void sp_ring_throttle(void)
{
	if (unlikely(READ_ONCE(sp_ring_may_be_congested)))
		sp_ring_wait_while_congested();
}

/* Ends the reader's pause between batches. Any context. */
void sp_ring_wake_reader(void);

ssize_t sp_ring_read(char __user *to, size_t size);

#endif
