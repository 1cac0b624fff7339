/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Describes a jump so that the runtime can tell whether it is taken, and to where. */
#ifndef SPILE_PROBES_JUMPS_H
#define SPILE_PROBES_JUMPS_H

#include <spile/providers/uprobe.h>

#include "translator/probes/code_map.h"

/* Sets the exit's condition and target. False if they cannot be expressed. */
bool describe_jump(const struct code_map *map, const struct instruction *jump, const uint8_t *code,
		   struct sp_exit *exit);

#endif
