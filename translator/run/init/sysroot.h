/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A guest's root that is made of a sysroot's top-level files, and of the host's for the rest. */
#ifndef SPILE_RUN_INIT_SYSROOT_H
#define SPILE_RUN_INIT_SYSROOT_H

#include <stdbool.h>

/* Fills the current folder. The host's root is mounted at `host`. False, with errno set. */
bool merge_roots(const char *host, const char *sysroot);

#endif
