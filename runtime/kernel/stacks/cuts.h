/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stacks that were cut short: what each cause is called, how often it struck, and its remedy. */
#ifndef SPILE_KERNEL_STACKS_CUTS_H
#define SPILE_KERNEL_STACKS_CUTS_H

#include "objects.h"

/* The line that ends a cut stack. It has no "+", ";" or " : ", which flame graph tools split at. */
#define SP_CUT_MARKER "[truncated: %s]\n"
#define SP_CUT_MARKER_SIZE 40

static inline bool sp_is_cut(u32 end)
{
	return end != SP_UNWIND_ROOT && end != SP_STACK_SLICED;
}

const char *sp_end_name(u32 end);

/* Any context. `object` is the one that the walk stopped in, or 0. */
void sp_count_cut(u32 end, u32 object);
/* Keeps the objects that the report will name. */
void sp_cuts_use_objects(void);
void sp_cuts_report(void);

#endif
