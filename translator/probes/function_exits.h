/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the instructions by which control leaves a function, or goes back to its entry. */
#ifndef SPILE_PROBES_FUNCTION_EXITS_H
#define SPILE_PROBES_FUNCTION_EXITS_H

#include <spile/providers/uprobe.h>

#include "translator/probes/code_map.h"

/* Whether DWARF says that it is not written in assembly language. */
bool is_compiled_function(const struct code_place *function);

/* Each sets the point's `exits` and the members that follow it. */
void find_exits(const struct code_map *map, const struct code_place *function,
		struct sp_uprobe_point *point);
void find_loops_to_entry(const struct code_map *map, const struct code_place *function,
			 struct sp_uprobe_point *point);

#endif
