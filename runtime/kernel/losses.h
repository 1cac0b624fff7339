/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Events and output that a run lost. */
#ifndef SPILE_KERNEL_LOSSES_H
#define SPILE_KERNEL_LOSSES_H

#include "provider.h"

/* The share of a CPU above which atomic handlers are skipped. */
#define SP_OVERLOAD_PERCENT 70

int sp_losses_create(void);
void sp_losses_destroy(void);

/* Counts the staged records from `start` to `end`, which the ring refused. */
void sp_count_lost_output(const char *start, const char *end);

void sp_report_losses(void);

#endif
