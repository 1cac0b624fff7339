/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sleeping until staprun has loaded an object's tables. */
#ifndef SPILE_KERNEL_STACKS_TABLE_WAIT_H
#define SPILE_KERNEL_STACKS_TABLE_WAIT_H

#include "objects.h"

/* Tasks wait only between these two calls. The second wakes all that do. */
void sp_table_waits_enable(void);
void sp_table_waits_disable(void);

/*
 * Both return early on a fatal signal, when staprun does not respond, and in staprun itself.
 * The first gives up a minute after the object was registered; `deadline` is in jiffies.
 */
void sp_wait_for_tables(const struct sp_object *object);
void sp_wait_for_tables_until(const struct sp_object *object, unsigned long deadline);

/* Call after each command: it shows that staprun responds, and it may have bound tables. */
void sp_table_waits_wake(void);

#endif
