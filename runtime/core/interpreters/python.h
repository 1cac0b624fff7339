/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two halves of CPython's walker share. */
#ifndef SPILE_CORE_INTERPRETERS_PYTHON_H
#define SPILE_CORE_INTERPRETERS_PYTHON_H

#include "walker.h"
#include "formats/interpreters/python.h"

#define SP_PYTHON_OWNED_BY_GENERATOR 1

/*
 * A site's code is a code object, and its position the frame's. Its extra word is the frame's
 * flags, reduced to the owner and to the index of the thread's copy of the bytecode.
 */
bool sp_python_describe(struct sp_interp_walk *walk, const struct sp_interp_site *site);

#endif
