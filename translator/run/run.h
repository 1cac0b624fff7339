/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 5: running a module on its targets: this machine, a guest, or hosts that ssh reaches. */
#ifndef SPILE_RUN_RUN_H
#define SPILE_RUN_RUN_H

#include "translator/run/target.h"

/* Without --remote. The first says, before anything is built, why the module could not run. */
struct error *run_check_target(struct session *session);
int run_module(struct session *session, const char *module_path);

/* Those of --remote that answer and have named their kernel. The others are reported. */
target_list run_reach_remotes(const struct session *session);
/* For one that will run nothing after all. */
void run_dismiss(struct target *target);

/* Runs each one's module. Like run_module(), it returns stap's exit status. */
int run_on_targets(struct session *session, const target_list *targets);

#endif
