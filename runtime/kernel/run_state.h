/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Facts about the run that every layer may read. It is the lowest layer, and calls no other. */
#ifndef SPILE_KERNEL_RUN_STATE_H
#define SPILE_KERNEL_RUN_STATE_H

#include "provider.h"

/*
 * Records staprun's processes. It runs in the agent's worker before any probe is armed, so readers
 * need no lock.
 */
void sp_run_state_init(void);

#endif
