/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of one module, from opening its file to its end. */
#ifndef SPILE_LOADER_LAUNCH_H
#define SPILE_LOADER_LAUNCH_H

#include "loader/options.h"

/* Returns the exit status. */
int launch_module(struct run_options *options);

#endif
