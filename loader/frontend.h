/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The front end: the part of staprun that runs on the user's machine and controls the run. */
#ifndef SPILE_LOADER_FRONTEND_H
#define SPILE_LOADER_FRONTEND_H

#include "loader/module/transport.h"
#include "loader/module/module_file.h"
#include "loader/options.h"

/* Returns the exit status. */
int frontend_run(const struct run_options *options, const struct module_file *module,
		 struct transport *transport);

#endif
