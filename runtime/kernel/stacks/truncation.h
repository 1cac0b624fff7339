/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why stacks were truncated: the name of each cause, how often it occurred, and its remedy. */
#ifndef SPILE_KERNEL_STACKS_TRUNCATION_H
#define SPILE_KERNEL_STACKS_TRUNCATION_H

#include "objects.h"

static inline bool sp_is_truncated(u32 end)
{
	return end != SP_UNWIND_COMPLETE && end != SP_STACK_LIMITED;
}

const char *sp_end_name(u32 end);

/* Any context. `object` is the one that the walk stopped in, or 0. */
void sp_count_truncation(u32 end, u32 object);
/* Marks the objects that the report will name, against garbage collection. */
void sp_truncation_mark_objects(void);
void sp_truncation_report(void);

#endif
