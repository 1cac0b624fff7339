/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs jobs on a pool of threads, and hands them back to the one thread that owns the queue. */
#ifndef SPILE_LOADER_STACKS_WORK_QUEUE_H
#define SPILE_LOADER_STACKS_WORK_QUEUE_H

#include "lib/util/error.h"

/* The first member of a job. */
struct work {
	struct work *next;
	void (*run)(struct work *work);
};

struct work_queue;

struct error *work_queue_open(struct work_queue **result);
/* Accepts NULL. No job may be outstanding. */
void work_queue_close(struct work_queue *queue);

/* Jobs are outstanding from submission until they are taken back. A full queue accepts none. */
bool work_queue_is_full(const struct work_queue *queue);
bool work_queue_is_empty(const struct work_queue *queue);
void work_queue_submit(struct work_queue *queue, struct work *work);
/* A job that has finished, or NULL. It does not block. */
struct work *work_queue_take(struct work_queue *queue);

/* Readable when a job has finished, and once a second while any is outstanding. */
int work_queue_fd(const struct work_queue *queue);
/* Makes it unreadable until the next of those. Call this before taking jobs. */
void work_queue_clear_event(struct work_queue *queue);

#endif
