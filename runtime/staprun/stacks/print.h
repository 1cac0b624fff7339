/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns the frames that the module sends into lines of output. */
#ifndef SPILE_STAPRUN_STACKS_PRINT_H
#define SPILE_STAPRUN_STACKS_PRINT_H

#include "runtime/staprun/stacks/catalog.h"
#include "runtime/staprun/stacks/kernel_source.h"

void print_user_frame(struct catalog *catalog, const struct sp_user_frame *frame,
		      struct buffer *output);
void print_kernel_frame(struct kernel_source *source, const struct sp_kernel_frame *frame,
			const char *module, struct buffer *output);

/* Appends the name that a frame has in profiles, and gives its object's path or NULL. */
const char *name_user_function(struct catalog *catalog, const struct sp_user_frame *frame,
			       struct buffer *name);

#endif
