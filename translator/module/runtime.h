/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime, compiled for one kernel as far as scripts have needed it, and kept as an archive. */
#ifndef SPILE_MODULE_RUNTIME_H
#define SPILE_MODULE_RUNTIME_H

#include "translator/module/compile.h"

/* Adds what decides the runtime's code, beyond build->commands.key. */
void runtime_add_to_key(const struct build *build, struct cache_key *key);

/* The path of a copy of the cached archive, or NULL. */
const char *runtime_find_archive(struct build *build);

/*
 * Compiles the units that the object `script` needs, or all if that is NULL, and appends them to
 * `units`. The archive has those and every other that is cached. A unit that does not compile
 * keeps its error and is left out, so that it stops only the scripts that need it.
 */
struct error *runtime_make_archive(struct build *build, const char *script, compilation_list *units,
				   const char **archive);

#endif
