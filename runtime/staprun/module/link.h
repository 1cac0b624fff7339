/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The service's end of the byte stream to the core, which may be on another machine. */
#ifndef SPILE_STAPRUN_MODULE_LINK_H
#define SPILE_STAPRUN_MODULE_LINK_H

#include <poll.h>

#include <spile/protocol.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct link;

/* Forks a core on this machine, or takes over a descriptor that leads to one. */
struct error *link_open_local(const struct buffer *image, struct link **link);
struct link *link_open_remote(int fd);
void link_close(struct link *link);

/* From now on the core ends the run if it hears nothing for so long; a thread sees that it does. */
struct error *link_keep_alive(struct link *link, int seconds);

/* What to poll for, and what to do when poll() returns. False once the core has gone. */
struct pollfd link_poll_request(struct link *link);
bool link_exchange(struct link *link);

/* The next record that has arrived, or NULL. It is valid until the next call. */
const struct sp_record *link_next(struct link *link);

/* Queues a command for the module, or a request for the core. It never blocks. */
void link_send(struct link *link, sp_u32 type, const void *payload, size_t size);

/* Appends a file of the target machine, such as /proc/kallsyms. Records wait meanwhile. */
struct error *link_read_file(struct link *link, const char *path, struct buffer *contents);

/* Whether the target is this machine, so that its PIDs and paths mean the same here. */
bool link_is_local(const struct link *link);

#endif
