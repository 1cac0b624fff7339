/* SPDX-License-Identifier: GPL-2.0-or-later */
/* begin, end and error probes. */
#ifndef SPILE_KERNEL_SESSION_PROBES_H
#define SPILE_KERNEL_SESSION_PROBES_H

#include "provider.h"

#include <spile/providers/session.h>

/* Runs the probes of a phase in the order of their sequence numbers. */
void sp_run_session_probes(const struct sp_probe_group *group, enum sp_session_phase phase);

#endif
