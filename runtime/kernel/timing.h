/* SPDX-License-Identifier: GPL-2.0-or-later */
/* -t: how often each probe ran and what it cost. */
#ifndef SPILE_KERNEL_TIMING_H
#define SPILE_KERNEL_TIMING_H

#include "provider.h"

int sp_timing_create(void);
void sp_timing_destroy(void);

/* Calls c->probe's handler and accounts for it. */
void sp_run_timed(struct sp_context *c);
void sp_timing_report(void);

#endif
