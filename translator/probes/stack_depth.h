/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Notices hand-written code that does not return to its return address, as when data follows each
 * call of it. A breakpoint there would change that data.
 */
#ifndef SPILE_PROBES_STACK_DEPTH_H
#define SPILE_PROBES_STACK_DEPTH_H

#include "translator/probes/code_map.h"

#define DEPTH_UNKNOWN INT64_MIN

/* How many bytes below the return address each register points. */
struct stack_depth {
	int64_t sp, fp;
};

#define ENTRY_DEPTH ((struct stack_depth){ 0, DEPTH_UNKNOWN })
#define NO_DEPTH ((struct stack_depth){ DEPTH_UNKNOWN, DEPTH_UNKNOWN })

/*
 * Applies the instruction that was decoded last, whose bytes are at `code`. True if it removes or
 * changes the return address, or on arm64 loads through it.
 */
bool moves_return_address(const struct code_map *map, const struct instruction *instruction,
			  const uint8_t *code, struct stack_depth *depth);

#endif
