/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on the tracepoints of the kernel and its modules. */
#ifndef SPILE_PROVIDERS_TRACEPOINT_H
#define SPILE_PROVIDERS_TRACEPOINT_H

#include <spile/script.h>

#define SP_TRACEPOINT_ARGUMENTS 12

struct sp_tracepoint_point {
	struct sp_probe probe;
	const char *name;
	const char *module;    /* that defines it, or NULL */
	sp_u32 argument_count; /* at most SP_TRACEPOINT_ARGUMENTS */
	bool from_wildcard;    /* the run goes on if the kernel refuses it */
};

extern const struct sp_provider sp_tracepoint_provider;

#endif
