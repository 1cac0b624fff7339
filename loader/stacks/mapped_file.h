/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens the file that a process mapped, even if it is deleted, replaced or in a container. */
#ifndef SPILE_LOADER_STACKS_MAPPED_FILE_H
#define SPILE_LOADER_STACKS_MAPPED_FILE_H

#include "formats/stack_protocol.h"
#include <sys/stat.h>

#include "loader/module/transport.h"
#include "loader/stacks/parsers.h"

/* The module's directory in /proc. */
struct object_dir {
	struct transport *transport;
	const char *module_name;
};

struct error *object_dir_read(const struct object_dir *directory, const char *name,
			      struct buffer *contents);
struct error *object_dir_read_object(const struct object_dir *directory, uint32_t number,
				     struct buffer *contents);

/* Zero-filled is closed. */
struct mapped_file {
	struct untrusted_file file;
	bool is_in_place; /* not a copy, so it can be overwritten */
	struct stat status;
};

struct error *mapped_file_open(struct mapped_file *mapped, const struct object_dir *directory,
			       const struct sp_object_description *description);
void mapped_file_close(struct mapped_file *mapped);

/* False if it is closed, or if the file has been overwritten since it was opened. */
bool mapped_file_is_intact(const struct mapped_file *mapped);

#endif
