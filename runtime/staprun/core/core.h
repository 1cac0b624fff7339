/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of staprun that runs on the traced machine. It needs only libc. */
#ifndef SPILE_STAPRUN_CORE_CORE_H
#define SPILE_STAPRUN_CORE_CORE_H

#include <stdbool.h>

/*
 * Serves one run over the stream and returns an exit status. With `relay`, the standard streams
 * of the -c command travel over the stream too; otherwise the command inherits ours.
 */
int core_serve(int input, int output, bool relay);

/* The same with relaying, for a service at the other end of stdin and stdout. */
int core_serve_standard_streams(void);

#endif
