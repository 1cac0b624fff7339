/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Learning of objects before a walk meets them, for handlers that cannot wait for tables. */
#ifndef SPILE_KERNEL_STACKS_WATCH_H
#define SPILE_KERNEL_STACKS_WATCH_H

#include "objects.h"

/*
 * Follows new mappings from now on, where the kernel allows it. That lets walks trust the mappings
 * that are remembered. If it `anticipates`, their objects are loaded too, before a walk needs them.
 */
int sp_watch_start(bool anticipates);
bool sp_watch_anticipates(void);
/* Waiting must have ended. It may be called without a start. */
void sp_watch_stop(void);

/* Makes objects of what the -x process maps; or, if it anticipates, of what all others do. */
void sp_meet_running_processes(void);

/* Makes an object of a file, named as staprun sees it, if there is one. */
void sp_meet_file(const char *path);

#endif
