/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that waits for a reader. Zero-filled is empty. */
#ifndef SPILE_LOADER_FLIGHT_BACKLOG_H
#define SPILE_LOADER_FLIGHT_BACKLOG_H

#include <stdint.h>

#include "lib/util/buffer.h"

struct dropped_text {
	uint64_t lines, bytes;
};

struct backlog {
	struct buffer text;
	size_t start; /* what lies before it is gone */
	struct dropped_text dropped;
};

size_t backlog_size(const struct backlog *backlog);

/* Drops and counts the oldest text until at most `limit` bytes are left, starting with a line. */
void backlog_trim(struct backlog *backlog, size_t limit);

/* Moves the oldest text to `taken`: at most `limit` bytes, and whole lines if it leaves some. */
void backlog_take(struct backlog *backlog, size_t limit, struct buffer *taken);

#endif
