/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Standard input for a script's input probes, which tapset/input.stp puts on files in /proc. */
#ifndef SPILE_LOADER_AGENT_KEYS_H
#define SPILE_LOADER_AGENT_KEYS_H

#include "formats/protocol.h"

/* Handles a STREAM_KEYS request, and replies once the handlers have run. */
void keys_deliver(const struct sp_record *request);

#endif
