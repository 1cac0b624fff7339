/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An alias's prologue and epilogue, fitted to the handler that they surround. */
#ifndef SPILE_SEMANTICS_ALIAS_CODE_H
#define SPILE_SEMANTICS_ALIAS_CODE_H

#include "translator/semantics/program.h"

/* Settles the alias's @probewrite and @offer by what `body` does. */
struct node *wrap_in_alias(struct program *program, struct node *body, const struct probe *alias);

#endif
