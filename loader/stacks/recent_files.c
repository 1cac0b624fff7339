// SPDX-License-Identifier: GPL-2.0-or-later
/* The list is one cache entry, of records "BYTES PATH" that each end in a NUL, the oldest first. */
#include "loader/stacks/recent_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/cache.h"

#define CACHE_KIND "recent-files"

static const struct cache_key only_key;

/* The module opens these as root, so only paths that other users cannot redirect are kept. */
static bool is_system_file(const char *path)
{
	static const char *const prefixes[] = { "/usr/", "/lib/", "/lib64/", "/bin/", "/sbin/" };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (!strncmp(path, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

void recent_files_add(struct recent_files *recent, const char *path, uint64_t table_bytes)
{
	unsigned index = 0;

	if (!is_system_file(path))
		return;
	while (index < recent->count && strcmp(recent->files[index].path, path) != 0)
		index++;
	if (index == MAX_RECENT_FILES)
		index--;
	if (index < recent->count)
		free(recent->files[index].path);
	else
		recent->count++;
	memmove(recent->files + 1, recent->files, index * sizeof(*recent->files));
	recent->files[0] = (struct recent_file){ must_strdup(path), table_bytes };
	recent->has_changed = true;
}

void recent_files_read(struct recent_files *recent)
{
	AUTO_BUFFER struct buffer list = { 0 };

	cache_load(CACHE_KIND, &only_key, &list);
	for (size_t at = 0; at < list.length; at += strlen(list.bytes + at) + 1) {
		char *rest;
		uint64_t table_bytes = strtoull(list.bytes + at, &rest, 10);

		if (*rest == ' ')
			recent_files_add(recent, rest + 1, table_bytes);
	}
	recent->has_changed = false;
}

void recent_files_offer(const struct recent_files *recent, struct uploader *uploader,
			uint64_t budget)
{
	for (const struct recent_file *at = recent->files; at < recent->files + recent->count; at++)
		if (at->table_bytes <= budget) {
			budget -= at->table_bytes;
			upload_preload_hint(uploader, at->path);
		}
}

void recent_files_close(struct recent_files *recent)
{
	AUTO_BUFFER struct buffer list = { 0 };

	while (recent->count) {
		struct recent_file *file = &recent->files[--recent->count];

		buffer_printf(&list, "%" PRIu64 " %s%c", file->table_bytes, file->path, '\0');
		free(file->path);
	}
	if (recent->has_changed)
		cache_store(CACHE_KIND, &only_key, list.bytes, list.length);
}
