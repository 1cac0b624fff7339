/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The agent: the part of staprun that runs on the traced machine. It needs only libc. */
#ifndef SPILE_LOADER_AGENT_AGENT_H
#define SPILE_LOADER_AGENT_AGENT_H

#include "lib/util/buffer.h"

/*
 * Each of these serves one run and returns an exit status. An agent that the front end has forked
 * already has the module's image, and the -c command inherits its standard streams.
 */
int agent_serve_parent(int fd, const struct buffer *image);

/* For a front end at the other end of stdin and stdout. The command's I/O is relayed there too. */
int agent_serve_standard_streams(void);

#endif
