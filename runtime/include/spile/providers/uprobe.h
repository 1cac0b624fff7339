/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on the instructions of programs and libraries. */
#ifndef SPILE_PROVIDERS_UPROBE_H
#define SPILE_PROVIDERS_UPROBE_H

#include <spile/providers/file.h>
#include <spile/providers/pairing.h>

struct sp_uprobe_point {
	struct sp_probe probe;
	struct sp_pairing pairing;
	const char *path;
	struct sp_fingerprint fingerprint;
	struct sp_process_choice processes;
	sp_u64 offset;	  /* in the file */
	sp_u64 semaphore; /* the file offset of a marker's counter, or 0 */
	/*
	 * For .callee: the return address that the call must have, less the probed address; or 0.
	 */
	sp_long caller;
	bool has_frame;	    /* the place is past the function's prologue */
	bool from_wildcard; /* the run goes on if the kernel refuses it */
};

extern const struct sp_provider sp_uprobe_provider;

#endif
