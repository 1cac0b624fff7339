/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on system calls. */
#ifndef SPILE_PROVIDERS_SYSCALL_H
#define SPILE_PROVIDERS_SYSCALL_H

#include <spile/providers/file.h>
#include <spile/providers/pairing.h>

struct sp_syscall_point {
	struct sp_probe probe;
	struct sp_pairing pairing;
	sp_u32 row;	  /* of <spile/syscalls/table.h>, from 1; or 0 for every call */
	bool is_filtered; /* by `processes`; otherwise it fires in every task */
	struct sp_process_choice processes;
};

extern const struct sp_provider sp_syscall_provider;

#endif
