/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel, or the modules, that a probe point is about. */
#ifndef SPILE_PROBES_MODULES_H
#define SPILE_PROBES_MODULES_H

#include "translator/debuginfo/debuginfo.h"
#include "translator/probes/kind.h"

typedef struct diagnostic *module_visitor(const struct request *request, struct debuginfo *info);

/*
 * Visits each module that the request's "module" names, with a request that names it alone, or
 * else the kernel. Returns the first problem that came up.
 */
struct diagnostic *for_each_module(const struct request *request, module_visitor *visit);

/*
 * Reading every installed module would take many seconds. This visits those that are likely to
 * define a symbol, which may be a pattern: the loaded ones, and those that are named like it.
 */
void for_each_likely_module(const struct request *request, const char *symbol,
			    module_visitor *visit);

/* The name by which the kernel knows the module, or NULL for the kernel itself. */
const char *module_name(const struct debuginfo *info);

#endif
