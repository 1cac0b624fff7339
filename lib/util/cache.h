/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Results that are costly to compute, kept in $XDG_CACHE_HOME/spile or $HOME/.cache/spile.
 *
 * An entry is named by its kind, such as "unwind", and a digest of all that it was made from. It
 * appears whole or not at all, and a damaged one is a miss. A cache that is disabled, unwritable
 * or open to other users just misses. Any thread may call these functions.
 */
#ifndef SPILE_UTIL_CACHE_H
#define SPILE_UTIL_CACHE_H

#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* Starts zero-filled. The order and the boundaries of what is added both count. */
struct cache_key {
	uint64_t low, high;
};

void cache_key_add(struct cache_key *key, const void *bytes, size_t size);
void cache_key_add_text(struct cache_key *key, const char *text);
/* Adds a file's size and modification time, without reading it. */
void cache_key_add_stamp(struct cache_key *key, const char *path);

/* Whether only this user and root can replace what this user makes under the real path `path`. */
bool folder_is_protected(const char *path);

void cache_disable(void);
/* NULL if there is no usable cache. */
const char *cache_folder(void);
/*
 * A path beside it, to be freed, for what is never evicted and outlasts cache_disable(); or NULL.
 */
char *cache_neighbour(const char *name);

bool cache_load(const char *kind, const struct cache_key *key,
		struct buffer *contents); /* appends */
/* False if the entry could not be kept, which is no error. */
bool cache_store(const char *kind, const struct cache_key *key, const void *bytes, size_t size);

/*
 * For entries that a library or another program opens by name; the caller frees the path. The file
 * ends with a few bytes of the cache's own, which readers of ELF ignore.
 */
char *cache_find_file(const char *kind, const struct cache_key *key); /* NULL on a miss */
/* For a large entry of which little is used. It stays mapped; writes are private. Or NULL. */
void *cache_map(const char *kind, const struct cache_key *key);
/* Without a usable cache, the path names a file in memory that lasts as long as this process. */
struct error *cache_store_file(const char *kind, const struct cache_key *key, const void *bytes,
			       size_t size, char **path);

/*
 * Waits for any other run that is making this entry, and keeps others waiting until the returned
 * descriptor is closed; look again before making it. -1 if there is no lock to take.
 */
int cache_lock(const char *kind, const struct cache_key *key);

#endif
