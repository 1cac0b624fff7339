/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the frames of a script's string, be it a backtrace or a list of addresses. */
#ifndef SPILE_KERNEL_STACKS_FRAMES_H
#define SPILE_KERNEL_STACKS_FRAMES_H

#include "objects.h"

struct sp_frame {
	u64 address;
	struct sp_unwind_frame place;
};

struct sp_frame_reader {
	struct sp_stack stack; /* what is left of it */
	sp_string text;	       /* likewise */
};

struct sp_frame_reader sp_read_frames(sp_string string);
bool sp_next_frame(struct sp_context *c, struct sp_frame_reader *reader, struct sp_frame *frame);
/* Raises an error if there is none at that level. */
bool sp_frame_at(struct sp_context *c, sp_string string, sp_long level, struct sp_frame *frame);

/*
 * Places an address that comes with no backtrace: in the kernel, in the current task, or else in a
 * process that was seen earlier.
 */
struct sp_frame sp_frame_of_address(struct sp_context *c, u64 address);

/* What to look a frame up by: a return address belongs to the call before it. */
static inline u64 sp_frame_lookup_offset(const struct sp_frame *frame)
{
	return frame->place.offset - !(frame->place.flags & SP_FRAME_EXACT);
}

#endif
