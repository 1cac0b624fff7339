/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the kernel's headers say, and its BTF does not. */
#ifndef SPILE_DEBUGINFO_DECLARATIONS_H
#define SPILE_DEBUGINFO_DECLARATIONS_H

#include "translator/debuginfo/ctype.h"

/* The type of a variable of the kernel or a module. It is void if no header declares it. */
const struct ctype *declared_variable_type(struct session *session, const char *name);

/* The subsystem whose header in include/trace/events defines the tracepoint, or NULL. */
const char *declared_trace_system(struct session *session, const char *tracepoint);
/* Also for a pattern, or a name that a macro puts together: a guess by its first word. */
const char *likely_trace_system(struct session *session, const char *tracepoint);

#endif
