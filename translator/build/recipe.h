/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How this kernel's modules are compiled and linked. */
#ifndef SPILE_BUILD_RECIPE_H
#define SPILE_BUILD_RECIPE_H

#include "translator/build/build.h"

/* Fills build->recipe from the cache, or by watching kbuild build a stub. */
struct error *recipe_load(struct build *build);

#endif
