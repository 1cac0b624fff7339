/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime, compiled for one kernel and kept as archives. */
#ifndef SPILE_MODULE_RUNTIME_H
#define SPILE_MODULE_RUNTIME_H

#include "translator/module/compile.h"

/* Every global symbol of the runtime starts with this, but for the module's entry and exit. */
#define RUNTIME_PREFIX "sp_"

/* A script that needs only the earlier archives does not wait for the later ones to be compiled. */
enum runtime_part {
	RUNTIME_SESSION, /* what every script needs */
	RUNTIME_LANGUAGE,
	RUNTIME_PROBES,
	RUNTIME_STACKS,
	RUNTIME_PARTS,
};

/* Fills build->runtime. */
struct error *runtime_find_sources(struct build *build);

/* The path of a copy of the cached archive, or NULL. */
const char *runtime_find_archive(struct build *build, enum runtime_part part);

/*
 * Compiles a part, and appends its units to `units`. A unit that does not compile keeps its error
 * and is left out of the archive, so that it stops only the scripts that need it.
 */
struct error *runtime_make_archive(struct build *build, enum runtime_part part,
				   compilation_list *units, const char **archive);

#endif
