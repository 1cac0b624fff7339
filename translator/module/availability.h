/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What scripts cannot use on a kernel, and why. */
#ifndef SPILE_MODULE_AVAILABILITY_H
#define SPILE_MODULE_AVAILABILITY_H

#include "translator/module/compile.h"

/* Fails if the linked module uses a facility that the kernel was configured without. */
struct error *availability_check_module(const struct build *build, const char *path);

/* One line on a unit that did not compile. */
const char *availability_explain_unit(const struct compilation *unit);

/* Compiles all of the runtime for the session's kernel, and appends a line for each thing that is
 * unavailable. */
struct error *availability_list(struct session *session, string_list *findings);

#endif
