/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cache's housekeeping, for cache.c alone. */
#ifndef SPILE_UTIL_CACHE_FOLDER_H
#define SPILE_UTIL_CACHE_FOLDER_H

#include <sys/stat.h>

/* Notes that the open entry is in use, so that it is among the last to be evicted. */
void cache_folder_touch(int fd, const struct stat *status);

/* Evicts the least recently used entries if the cache has outgrown its limit. */
void cache_folder_trim(void);

#endif
