/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Messages between staprun and a parser. Each may carry one descriptor. */
#ifndef SPILE_LOADER_STACKS_CHANNEL_H
#define SPILE_LOADER_STACKS_CHANNEL_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/util/buffer.h"

struct channel {
	int fd;
	double deadline; /* in seconds_now(); 0 for none */
};

struct message {
	uint32_t type;
	struct buffer payload;
	int fd; /* or -1 */
};

#define AUTO_MESSAGE __attribute__((cleanup(message_free)))
#define NO_MESSAGE ((struct message){ .fd = -1 })

void message_free(struct message *message);

/* Both are false if the other end has gone or misbehaves, or once the deadline has passed. */
bool channel_send(const struct channel *channel, uint32_t type, const void *payload, size_t size,
		  int fd);
bool channel_receive(const struct channel *channel, struct message *message);

double seconds_now(void);

#endif
