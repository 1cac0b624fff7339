/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tapset functions that are defined in runtime/kernel/providers/. */
#ifndef SPILE_FUNCTIONS_PROVIDERS_H
#define SPILE_FUNCTIONS_PROVIDERS_H

#include <spile/context.h>

/* calls.c: the values of @entry. */
void sp_entry_save_long(struct sp_context *c, sp_long slot, sp_long number);
void sp_entry_save_string(struct sp_context *c, sp_long slot, sp_string text);
sp_long sp_entry_long(struct sp_context *c, sp_long slot);
sp_string sp_entry_string(struct sp_context *c, sp_long slot);

/* counter.c: @perf. */
void sp_prepare_counters(struct sp_context *c);
sp_long sp_counter_value(struct sp_context *c, sp_string name);

/* procfs.c: $value. */
sp_string sp_procfs_value(struct sp_context *c);
void sp_procfs_set(struct sp_context *c, sp_string text);
void sp_procfs_append(struct sp_context *c, sp_string text);

/* netfilter.c */
void sp_netfilter_set_verdict(struct sp_context *c, sp_long verdict);

#endif
