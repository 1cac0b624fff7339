/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A folder that holds the target's files, which stand before this machine's own. */
#ifndef SPILE_UTIL_SYSROOT_H
#define SPILE_UTIL_SYSROOT_H

#include "lib/util/error.h"

/* Once, before any of the others. Without it they change nothing. */
struct error *sysroot_set(const char *folder);
/* Its real path, or NULL. */
const char *sysroot(void);

/* The real path of the sysroot's file for the target's absolute `path`, to be freed; or NULL. */
char *sysroot_find(const char *path);
/* The same for a program that is named as on a command line. */
char *sysroot_find_program(const char *name);

/* What the target calls the file that has this real path here: a tail of `path`. */
const char *sysroot_strip(const char *path);

#endif
