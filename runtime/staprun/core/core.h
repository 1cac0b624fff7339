/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of staprun that runs on the traced machine. It needs only libc. */
#ifndef SPILE_STAPRUN_CORE_CORE_H
#define SPILE_STAPRUN_CORE_CORE_H

#include "lib/util/buffer.h"

/*
 * Each serves one run and returns an exit status. A core that the service has forked already has
 * the module's image, and the -c command inherits its standard streams.
 */
int core_serve_parent(int fd, const struct buffer *image);

/* For a service at the other end of stdin and stdout, which carry the command's streams too. */
int core_serve_standard_streams(void);

#endif
