/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process that holds the module's control file, and so keeps its probes armed. */
#ifndef SPILE_LOADER_AGENT_WORKER_H
#define SPILE_LOADER_AGENT_WORKER_H

#include "lib/util/command_line.h"

/* Exits with status 0 after STREAM_QUIT. */
_Noreturn void worker_run(int control, const struct command_line *command, bool relay);

#endif
