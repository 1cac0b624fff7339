/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Giving back the objects that nothing refers to, and with them their tables. */
#ifndef SPILE_KERNEL_STACKS_COLLECTION_H
#define SPILE_KERNEL_STACKS_COLLECTION_H

#include "objects.h"

/* Does nothing until it is worth it. Sleeps. For the caller of sp_backtraces_collect() alone. */
void sp_collect_objects(void);
/* staprun has forgotten the object too. */
int sp_release_object(u32 number);

#endif
