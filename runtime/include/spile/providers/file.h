/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How points name a file, and the processes that they apply to. */
#ifndef SPILE_PROVIDERS_FILE_H
#define SPILE_PROVIDERS_FILE_H

#include <spile/types.h>

/* A range of a file that differs between builds: the build ID, or else the code. */
struct sp_fingerprint {
	sp_u64 offset, size;
	sp_u64 hash;
};

#define SP_FINGERPRINT_SEED 0xcbf29ce484222325ULL

/* FNV-1a. */
static inline sp_u64 sp_fingerprint_add(sp_u64 hash, const sp_u8 *bytes, sp_size size)
{
	for (sp_size i = 0; i < size; i++)
		hash = (hash ^ bytes[i]) * 0x100000001b3ULL;
	return hash;
}

/* All zeros chooses the -c or -x process and its descendants, or without one every process. */
struct sp_process_choice {
	const char *program; /* and of those, only the ones that run this file; or NULL */
	sp_u32 pid;	     /* this process instead; or 0 */
};

#endif
