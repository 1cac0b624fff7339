/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The debug files of the traced kernel and its modules, which only file and line numbers need. */
#ifndef SPILE_LOADER_STACKS_KERNEL_SOURCE_H
#define SPILE_LOADER_STACKS_KERNEL_SOURCE_H

#include "formats/stack_protocol.h"

#include "lib/object/object.h"
#include "loader/module/module_file.h"

/* Only `module` and `no_warnings` need setting. */
struct kernel_source {
	const struct module_file *module;
	bool no_warnings;
	struct kernel_part *parts;
};

/* The kernel itself, and the address that SP_KERNEL_ANCHOR was linked at; or NULL. */
struct object *kernel_source_image(struct kernel_source *source, uint64_t *anchor);

/* NULL if the kernel has no such module. */
struct object *kernel_source_module(struct kernel_source *source, const char *name);

/* The file that holds a frame's code, and its address there; or NULL. */
struct object *kernel_source_find(struct kernel_source *source, const struct sp_kernel_frame *frame,
				  const char *module, uint64_t *address);

void kernel_source_free(struct kernel_source *source);

#endif
