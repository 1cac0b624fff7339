/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables that staprun uploads. Each is validated, and kept while an object is bound to it. */
#ifndef SPILE_KERNEL_STACKS_TABLES_H
#define SPILE_KERNEL_STACKS_TABLES_H

#include "objects.h"

void sp_tables_set_budget(u64 bytes);
int sp_tables_receive_part(const struct sp_table_part *part, size_t size);
int sp_tables_bind(const struct sp_object_binding *binding);
/* Drops the tables of a dead object. */
void sp_tables_unbind(struct sp_object *object);
/* Frees the tables that were dropped, once no handler can be reading them. Sleeps. */
void sp_tables_free_retired(void);
/* Whether the next large tables might not fit. */
bool sp_table_memory_is_low(void);
void sp_tables_report(void);
void sp_tables_free(void);

#endif
