/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --remote: the passes before the run, once for each distinct kernel, and then one run on all. */
#ifndef SPILE_DRIVER_REMOTE_PASSES_H
#define SPILE_DRIVER_REMOTE_PASSES_H

#include "translator/session.h"

/* Returns stap's exit status. A host that fails is left out, and makes that 1. */
int run_passes_for_remotes(struct session *session);

#endif
