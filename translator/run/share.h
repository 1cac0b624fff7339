/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Serves a folder to a guest, with virtiofsd. */
#ifndef SPILE_RUN_SHARE_H
#define SPILE_RUN_SHARE_H

#include "lib/util/process.h"

enum share_kind {
	SHARE_READ_ONLY, /* and cached in the guest for good */
	SHARE_WRITABLE,
};

/* Whether virtiofsd is installed, and whether this user can run it. Both precede share_start(). */
struct error *share_check_daemon(void);
struct error *share_check_user(void);

/* Sets *fd to a socket that is connected to the daemon, for QEMU. */
struct error *share_start(struct process *daemon, const char *folder, enum share_kind kind,
			  int *fd);

#endif
