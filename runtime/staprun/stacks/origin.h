/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Getting at the very file that a process mapped, wherever it lies and whatever happens to it. */
#ifndef SPILE_STAPRUN_STACKS_ORIGIN_H
#define SPILE_STAPRUN_STACKS_ORIGIN_H

#include <spile/stack_protocol.h>
#include <sys/stat.h>

#include "runtime/staprun/module/link.h"
#include "runtime/staprun/stacks/parsers.h"

/* The module's folder in /proc. */
struct object_folder {
	struct link *link;
	const char *module_name;
};

struct error *object_folder_read(const struct object_folder *folder, const char *name,
				 struct buffer *contents);
struct error *object_folder_read_object(const struct object_folder *folder, uint32_t number,
					struct buffer *contents);

/* Zero-filled is closed. */
struct origin {
	struct untrusted_file file;
	bool is_shared; /* read in place, and so open to change */
	struct stat status;
};

struct error *origin_open(struct origin *origin, const struct object_folder *folder,
			  const struct sp_object_description *description);
void origin_close(struct origin *origin);

/* False if it is closed, or if the file has been overwritten since it was opened. */
bool origin_is_intact(const struct origin *origin);

#endif
