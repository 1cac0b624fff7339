/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes from a process everything that parsing a file does not need. */
#ifndef SPILE_LOADER_STACKS_CONFINE_H
#define SPILE_LOADER_STACKS_CONFINE_H

#include "lib/util/error.h"

/*
 * Call it straight after fork(). The process is left with `fd` alone and with bounded memory, runs
 * as nobody if it was root, and dies with its parent. It can read what its user can, but cannot
 * write to a file, start or signal a process, or make a socket. It must exit after an error.
 */
struct error *confine_process(int fd);

#endif
