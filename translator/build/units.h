/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses the runtime units that a script needs, as a linker chooses members of an archive. */
#ifndef SPILE_BUILD_UNITS_H
#define SPILE_BUILD_UNITS_H

#include "translator/build/build.h"

/*
 * Appends the objects that define what those in `objects` need, compiling any that are not cached.
 */
struct error *units_resolve(struct build *build, string_list *objects);

#endif
