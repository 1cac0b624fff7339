/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a guest boots into: spile-init, the modules that it needs, and its job. */
#ifndef SPILE_RUN_INITRAMFS_H
#define SPILE_RUN_INITRAMFS_H

#include "translator/run/guest.h"

/* Sets *fd to a file in memory. `folder` is where the command is to run. */
struct error *initramfs_make(const struct guest_job *job, const char *folder, int *fd);

#endif
