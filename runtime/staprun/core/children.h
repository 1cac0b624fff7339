/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The processes that the core starts: the -c command, and those of system(). */
#ifndef SPILE_STAPRUN_CORE_CHILDREN_H
#define SPILE_STAPRUN_CORE_CHILDREN_H

#include <sys/types.h>

#include "lib/util/command_line.h"

/* From now on children write to pipes, and the stream carries what they write and read. */
struct error *children_relay(void);

/* Forks the command, which closes `control` and waits for children_release_command(). */
struct error *children_hold_command(const struct command_line *command, int control, pid_t *pid);

/* These suit any thread. */
void children_release_command(void);
void children_run_shell(const char *text);
void children_give_input(const void *bytes, size_t size);
void children_stop_watching(void);

/* Reports exits and relays output until children_stop_watching(). False if the stream ends. */
bool children_watch(void);

#endif
