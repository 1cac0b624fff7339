/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime's files, and which of them defines a symbol. */
#ifndef SPILE_MODULE_RUNTIME_SOURCES_H
#define SPILE_MODULE_RUNTIME_SOURCES_H

#include "translator/module/build.h"

/* Every global symbol of the runtime starts with this, but for the module's entry and exit. */
#define RUNTIME_PREFIX "sp_"
/* The unit that every module has. It includes other .c files. */
#define RUNTIME_ESSENTIALS "runtime/essentials.c"

/* Fills build->runtime. */
struct error *runtime_find_sources(struct build *build);

/*
 * Maps each symbol to a string_list of the units that seem to define it. That is judged from the
 * text, so a symbol that a macro pastes together has no entry.
 */
struct error *runtime_index_definitions(const struct build *build, struct name_table *definers);

#endif
