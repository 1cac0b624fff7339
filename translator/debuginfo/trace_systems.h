/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The subsystem that a tracepoint belongs to, such as "sched". No debug information has it. */
#ifndef SPILE_DEBUGINFO_TRACE_SYSTEMS_H
#define SPILE_DEBUGINFO_TRACE_SYSTEMS_H

#include "translator/debuginfo/debuginfo.h"

/* NULL if the tracepoint has no event in tracefs, or if the file does not tell. */
const char *trace_system_of(struct debuginfo *info, const char *tracepoint);

#endif
