/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 5: running a module on its target, which is this machine or a guest. */
#ifndef SPILE_RUN_RUN_H
#define SPILE_RUN_RUN_H

#include "lib/util/error.h"
#include "translator/session.h"

/* Says, before anything is built, why the target cannot run a module. */
struct error *run_check_target(struct session *session);

/* Returns stap's exit status. */
int run_module(struct session *session, const char *module_path);

#endif
