/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How -p2 and the listings show typed things. */
#ifndef SPILE_SEMANTICS_PRINT_H
#define SPILE_SEMANTICS_PRINT_H

#include "translator/semantics/program.h"

const char *describe_variable(const struct variable *variable); /* such as "a:long [string]" */
const char *describe_function(const struct routine *routine);	/* such as "f:long (s:string)" */

#endif
