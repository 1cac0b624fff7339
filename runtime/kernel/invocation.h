/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running handlers. Providers do that with sp_fire(), which provider.h declares. */
#ifndef SPILE_KERNEL_INVOCATION_H
#define SPILE_KERNEL_INVOCATION_H

#include "contexts.h"

/* After sp_contexts_create(). */
int sp_invocation_create(void);
void sp_invocation_destroy(void);

/* Runs a handler in staprun's task. It takes no lock, so no other may be using its globals. */
void sp_fire_unlocked(const struct sp_probe *probe);
/* The same for end and error, which must first collect what the CPUs have added. */
void sp_fire_after_events(const struct sp_probe *probe);
/* In the same context, for a handler that takes locks. */
void sp_fire_among_events(const struct sp_probe *probe);
/* The same for work before the begin probes, which MAXACTION and -t leave out. False on an error.
 */
bool sp_run_set_up(const struct sp_probe *probe);

#endif
