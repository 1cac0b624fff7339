/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Standard input for a script's input probes, which tapset/input.stp puts on files in /proc. */
#ifndef SPILE_STAPRUN_CORE_KEYS_H
#define SPILE_STAPRUN_CORE_KEYS_H

#include <spile/protocol.h>

/* Carries out a STREAM_KEYS request, and answers it once the handlers have run. */
void keys_deliver(const struct sp_record *request);

#endif
