/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up the names of the frames that the module sends. formats/frames.h turns them into text. */
#ifndef SPILE_LOADER_STACKS_NAMES_H
#define SPILE_LOADER_STACKS_NAMES_H

#include "formats/frames.h"
#include "loader/stacks/catalog.h"
#include "loader/stacks/kernel_source.h"

/* Each appends the frame's lines to `output`. */
void print_user_frame(struct catalog *catalog, const struct sp_user_frame *frame,
		      struct buffer *output);
void print_kernel_frame(struct kernel_source *source, const struct sp_kernel_frame *frame,
			const char *module, struct buffer *output);

/* The names in the result are valid until the next call. */
struct sp_named_frame name_user_frame(struct catalog *catalog, const struct sp_user_frame *frame);
void append_frame(struct buffer *output, const struct sp_named_frame *frame,
		  enum sp_frame_style style);

/* From a struct sp_script_frame_record, into which the names point. False if it is damaged. */
bool name_script_frame(const struct sp_record *record, struct sp_named_frame *named);

#endif
