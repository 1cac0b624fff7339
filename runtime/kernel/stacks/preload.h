/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registering objects before the probes are armed, so that the first stacks are complete. */
#ifndef SPILE_KERNEL_STACKS_PRELOAD_H
#define SPILE_KERNEL_STACKS_PRELOAD_H

#include "objects.h"

enum sp_preload_scope {
	SP_PRELOAD_TARGET, /* the -x process alone */
	SP_PRELOAD_LIKELY, /* and its descendants; without one, busy processes and some others */
	SP_PRELOAD_ALL,	   /* likewise, but without a target, every process */
};

void sp_preload_processes(enum sp_preload_scope scope);
/* `name` is as staprun sees it. A missing file is ignored. */
void sp_preload_file(const char *name);

/* Calls `visit` for each user process but staprun's, the youngest first. It may sleep. */
void sp_for_each_user_process(void (*visit)(struct pid *process));

#endif
