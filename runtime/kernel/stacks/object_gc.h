/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Garbage collection of objects, and with them of their tables. */
#ifndef SPILE_KERNEL_STACKS_OBJECT_GC_H
#define SPILE_KERNEL_STACKS_OBJECT_GC_H

#include "objects.h"

/* Collects if enough objects are new. Sleeps. It must not overlap sp_backtraces_collect(). */
void sp_collect_objects(void);
/* Frees an object, on staprun's answer to the report that it is dead. */
int sp_release_object(u32 number);

#endif
