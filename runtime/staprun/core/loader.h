/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loading and unloading, with the kernel's refusals explained. */
#ifndef SPILE_STAPRUN_CORE_LOADER_H
#define SPILE_STAPRUN_CORE_LOADER_H

#include "lib/util/error.h"

/* Whether this process may load a module built for `release` and `build_id`, which may be "". */
struct error *loader_check_kernel(const char *name, const char *release, const char *build_id);

/* Removes modules whose run is over and whose guardian was killed. False if none matches. */
bool loader_remove_spent(const char *pattern);

/* First removes all of those. */
struct error *loader_load(const char *name, const void *image, size_t size);
struct error *loader_open_control(const char *name, int *fd);
struct error *loader_unload(const char *name);

#endif
