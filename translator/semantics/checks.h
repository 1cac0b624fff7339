/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules that typed code must obey, beyond those of types. */
#ifndef SPILE_SEMANTICS_CHECKS_H
#define SPILE_SEMANTICS_CHECKS_H

#include "translator/semantics/program.h"

/* Each looks at one node, and not at the values that it uses. */
void check_print_call(const struct routine *routine, const struct node *call);
void check_extractor(const struct routine *routine, const struct node *node);

#endif
