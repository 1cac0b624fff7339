/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The front end's side of the connection to the agent, which may be on another machine. */
#ifndef SPILE_LOADER_MODULE_TRANSPORT_H
#define SPILE_LOADER_MODULE_TRANSPORT_H

#include <poll.h>

#include "formats/protocol.h"

#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct transport;

/* Forks an agent on this machine, or takes over a descriptor that is connected to one. */
struct error *transport_open_local(const struct buffer *image, struct transport **transport);
struct transport *transport_open_remote(int fd);
void transport_close(struct transport *transport);

/* Starts sending heartbeats. The agent ends the run if none arrives for so many seconds. */
struct error *transport_keep_alive(struct transport *transport, int seconds);

/* What to poll for, and what to do when poll() returns. False once the agent has gone. */
struct pollfd transport_poll_request(struct transport *transport);
bool transport_exchange(struct transport *transport);

/* The next record that has arrived, or NULL. It is valid until the next call. */
const struct sp_record *transport_next(struct transport *transport);

/* Queues a command for the module, or a request for the agent. It never blocks. */
void transport_send(struct transport *transport, sp_u32 type, const void *payload, size_t size);

/* Appends a file of the target machine, such as /proc/kallsyms. Records wait meanwhile. */
struct error *transport_read_file(struct transport *transport, const char *path,
				  struct buffer *contents);

/* Whether the target is this machine, so that its PIDs and paths mean the same here. */
bool transport_is_local(const struct transport *transport);

#endif
