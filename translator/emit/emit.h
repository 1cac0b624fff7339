/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 3: a checked program becomes C. It cannot fail. */
#ifndef SPILE_EMIT_EMIT_H
#define SPILE_EMIT_EMIT_H

#include "translator/module/module.h"
#include "translator/semantics/semantics.h"

/* Fills in `code`, `has_embedded_c` and the "needs" entries of `info`. */
void emit_module(const struct program *program, struct module_source *module);

#endif
