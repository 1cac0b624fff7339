/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole-file reads and writes that survive signals and short counts. */
#ifndef SPILE_UTIL_FILE_H
#define SPILE_UTIL_FILE_H

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* These two return false with errno set. */
bool read_to_end(int fd, struct buffer *contents);
bool write_all(int fd, const void *bytes, size_t size);

/* For reading; -1 unless it is a regular file. A device or a FIFO is not opened even briefly. */
int open_regular_file(const char *path);

struct error *file_read(const char *path, struct buffer *contents); /* appends */
/* Stops early if the file does not start with `magic`, since a device may have no end. */
struct error *file_read_if_magic(const char *path, const char *magic, struct buffer *contents);
/* Writes beside `path` and renames, so that a reader never sees half a file. */
struct error *file_replace(const char *path, const void *bytes, size_t size);

#endif
