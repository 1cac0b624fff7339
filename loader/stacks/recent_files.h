/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The system files whose tables earlier runs loaded on demand. A bystander is stalled too briefly
 * to load dozens of tables, even from the disk cache, so a run without a target preloads these.
 */
#ifndef SPILE_LOADER_STACKS_RECENT_FILES_H
#define SPILE_LOADER_STACKS_RECENT_FILES_H

#include <stdint.h>

#include "loader/stacks/upload.h"

#define MAX_RECENT_FILES 256

/* Zero-filled is empty. */
struct recent_files {
	struct recent_file {
		char *path;
		uint64_t table_bytes;
	} files[MAX_RECENT_FILES]; /* the newest first */
	unsigned count;
	bool has_changed;
};

/* Reads the list from the disk cache. */
void recent_files_read(struct recent_files *recent);
/* Offers the module the newest files whose tables fit in `budget` bytes. */
void recent_files_offer(const struct recent_files *recent, struct uploader *uploader,
			uint64_t budget);
void recent_files_add(struct recent_files *recent, const char *path, uint64_t table_bytes);
/* Writes the list back if it has changed, and frees it. */
void recent_files_close(struct recent_files *recent);

#endif
