// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/flight/backlog.h"

#include <string.h>

size_t backlog_size(const struct backlog *backlog)
{
	return backlog->text.length - backlog->start;
}

/* The buffer is compacted only now and then, so each byte is moved a few times at most. */
static void advance(struct backlog *backlog, size_t size)
{
	backlog->start += size;
	if (backlog->start > backlog_size(backlog) / 4) {
		buffer_remove(&backlog->text, 0, backlog->start);
		backlog->start = 0;
	}
}

void backlog_trim(struct backlog *backlog, size_t limit)
{
	size_t size = backlog_size(backlog);

	if (size <= limit)
		return;

	const char *oldest = backlog->text.bytes + backlog->start;
	const char *newline = memchr(oldest + size - limit - 1, '\n', limit);
	size_t excess = newline ? (size_t)(newline + 1 - oldest) : size - limit;

	for (size_t i = 0; i < excess; i++)
		backlog->dropped.lines += oldest[i] == '\n';
	backlog->dropped.bytes += excess;
	advance(backlog, excess);
}

void backlog_take(struct backlog *backlog, size_t limit, struct buffer *taken)
{
	const char *oldest = buffer_text(&backlog->text) + backlog->start;
	size_t size = backlog_size(backlog);

	if (size > limit) {
		const char *newline = memrchr(oldest, '\n', limit);

		size = newline ? (size_t)(newline + 1 - oldest) : limit;
	}
	buffer_append(taken, oldest, size);
	advance(backlog, size);
}
