/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast build: the recipe replayed on a script. */
#ifndef SPILE_BUILD_LINK_H
#define SPILE_BUILD_LINK_H

#include "translator/build/build.h"

#define MODINFO_SECTION ".modinfo"

/* Why a module could not be completed from the recipe's base object, or NULL. */
const char *link_obstacle(struct build *build);

/* Compiles the script, links it with the units that it needs, and appends the module's bytes. */
struct error *link_module(struct build *build, struct buffer *module);

/* Appends the entries of a .modinfo section, except those that start with `prefix`. */
void modinfo_copy_without(struct buffer *copy, const char *entries, size_t size,
			  const char *prefix);

#endif
