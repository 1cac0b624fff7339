/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads and unloads modules, and explains the kernel's errors. */
#ifndef SPILE_LOADER_AGENT_LOADER_H
#define SPILE_LOADER_AGENT_LOADER_H

#include "lib/util/error.h"

/* Whether this process may load a module built for `release` and `build_id`, which may be "". */
struct error *loader_check_kernel(const char *name, const char *release, const char *build_id);

/* Removes modules whose run is over and whose supervisor was killed. False if none matches. */
bool loader_remove_stale(const char *pattern);

/* First removes all stale modules, as above. */
struct error *loader_load(const char *name, const void *image, size_t size);
struct error *loader_open_control(const char *name, int *fd);
struct error *loader_unload(const char *name);

#endif
