/* SPDX-License-Identifier: GPL-2.0-or-later */
/* stap --remote: a run on each of several hosts, with one output and one profile. */
#ifndef SPILE_LOADER_HOSTS_H
#define SPILE_LOADER_HOSTS_H

#include "loader/options.h"

/* Returns the exit status, which is 0 only if it is that on every host. */
int hosts_run(const struct run_options *options);

#endif
