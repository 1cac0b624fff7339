/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables that staprun uploads. Each is checked, and stays resident until the end. */
#ifndef SPILE_KERNEL_STACKS_TABLES_H
#define SPILE_KERNEL_STACKS_TABLES_H

#include "objects.h"

void sp_tables_set_budget(u64 bytes);
int sp_tables_take_part(const struct sp_table_part *part, size_t size);
int sp_tables_bind(const struct sp_object_binding *binding);
void sp_tables_report(void);
void sp_tables_free(void);

#endif
