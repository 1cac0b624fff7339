/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The symbols of module code that is freed during the run, so that a stored frame keeps its name,
 * and is not given that of whatever takes its address.
 */
#ifndef SPILE_KERNEL_STACKS_DEPARTURES_H
#define SPILE_KERNEL_STACKS_DEPARTURES_H

#include "frames.h"
#include "kernel_names.h"

/* A kernel frame's flags count, from this bit up, the earlier occupants of its address. */
#define SP_FRAME_OCCUPANT_SHIFT 16

int sp_departures_open(void);
void sp_departures_close(void);

/* These two work in any context. */
u32 sp_earlier_occupants(u64 address);
void sp_name_kernel_frame(const struct sp_frame *frame, char buffer[KSYM_SYMBOL_LEN],
			  struct sp_name *name);

#endif
