/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processes that the agent starts: the -c command, and those of system(). */
#ifndef SPILE_LOADER_AGENT_CHILDREN_H
#define SPILE_LOADER_AGENT_CHILDREN_H

#include <sys/types.h>

#include "lib/util/command_line.h"

/* Gives later children pipes as standard streams, and relays those to the front end. */
struct error *children_relay(void);

/* Forks the command, which closes `control` and waits for children_release_command(). */
struct error *children_start_stopped(const struct command_line *command, int control, pid_t *pid);

/* These may be called from any thread. */
void children_release_command(void);
void children_run_shell(const char *text);
void children_give_input(const void *bytes, size_t size);
void children_stop_watching(void);

/* Reports exits and relays output until children_stop_watching(). False if the stream ends. */
bool children_watch(void);

#endif
