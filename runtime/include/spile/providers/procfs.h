/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on reads and writes of files in /proc/systemtap/MODULE. */
#ifndef SPILE_PROVIDERS_PROCFS_H
#define SPILE_PROVIDERS_PROCFS_H

#include <spile/script.h>

struct sp_procfs_point {
	struct sp_probe probe;
	const char *path; /* relative; no part of it is empty, "." or ".." */
	sp_u32 mode;
	sp_u32 size; /* the most that a read gives, and its NUL; 0 for MAXSTRINGLEN */
	bool is_write;
};

extern const struct sp_provider sp_procfs_provider;

#endif
