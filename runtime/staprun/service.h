/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of staprun that runs where the user is, and steers the run. */
#ifndef SPILE_STAPRUN_SERVICE_H
#define SPILE_STAPRUN_SERVICE_H

#include "runtime/staprun/module/link.h"
#include "runtime/staprun/module/module_file.h"
#include "runtime/staprun/options.h"

/* Returns the exit status. */
int service_run(const struct run_options *options, const struct module_file *module,
		struct link *link);

#endif
