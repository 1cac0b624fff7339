/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime core's surroundings in user space, and a test's hold on them. */
#ifndef SPILE_UNIT_PLATFORM_H
#define SPILE_UNIT_PLATFORM_H

#include "runtime/core/context.h"

#define UNIT_CPUS 4
#define UNIT_STRING_SIZE 512

/* Addresses below this cannot be read; the others are this process's own. */
#define UNIT_FIRST_ADDRESS 4096

/* Starts a new invocation on that CPU's context, as an atomic handler that holds its locks. */
struct sp_context *unit_begin(sp_u32 cpu);

/* Flushes, and returns the text written since the last call. It is valid until the next. */
const char *unit_take_output(struct sp_context *c, sp_size *size_or_null);

/* What sp_alloc() has handed out and not got back, and the most that it may. */
extern sp_size unit_allocated, unit_budget;

/* How many strings have been counted as truncated. */
extern sp_size unit_truncated_strings;

/* Given each record that is not text, if set. */
extern void (*unit_record_handler)(const struct sp_record *record);

/* Stands in for sp_wait_for_handlers(), if set. */
extern void (*unit_waiter)(void);

#endif
