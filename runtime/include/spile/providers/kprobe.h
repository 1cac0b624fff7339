/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on the instructions of the kernel and its modules. */
#ifndef SPILE_PROVIDERS_KPROBE_H
#define SPILE_PROVIDERS_KPROBE_H

#include <spile/providers/pairing.h>

struct sp_kprobe_point {
	struct sp_probe probe;
	struct sp_pairing pairing;
	const char *module; /* or NULL */
	const char *symbol; /* "NAME" or "MODULE:NAME"; NULL if `offset` is an address */
	sp_u64 offset;
	/*
	 * For .callee: the return address that the call must have, less the probed address; or 0.
	 */
	sp_long caller;
	sp_u32 max_active;	/* or 0 for the default */
	sp_u16 argument_layout; /* see <spile/argument_layout.h> */
	bool from_wildcard;	/* the run goes on if the kernel refuses it */
};

extern const struct sp_provider sp_kprobe_provider;

#endif
