/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the frames of a script's string: a backtrace, or a list of hexadecimal addresses. */
#ifndef SPILE_KERNEL_STACKS_FRAMES_H
#define SPILE_KERNEL_STACKS_FRAMES_H

#include "objects.h"
#include "formats/frames.h"

struct sp_frame {
	u64 address;
	struct sp_unwind_frame location;
};

struct sp_frame_reader {
	/* The part of one or the other that has not been read yet. */
	struct sp_stack stack;
	sp_string text;
};

struct sp_frame_reader sp_read_frames(sp_string string);
bool sp_next_frame(struct sp_context *c, struct sp_frame_reader *reader, struct sp_frame *frame);
/* Raises an error if there is none at that level. */
bool sp_frame_at(struct sp_context *c, sp_string string, sp_long level, struct sp_frame *frame);

/*
 * Finds the object of a bare address: in the kernel, in the current process, or else in one that is
 * in the VMA cache.
 */
struct sp_frame sp_frame_of_address(struct sp_context *c, u64 address);

static inline enum sp_frame_kind sp_frame_kind(const struct sp_frame *frame)
{
	if (frame->location.flags & SP_FRAME_KERNEL)
		return SP_KIND_KERNEL;
	if (frame->location.flags & SP_FRAME_SCRIPT)
		return SP_KIND_SCRIPT;
	if (!frame->location.object)
		return SP_KIND_UNKNOWN;
	return sp_object(frame->location.object)->key.kind == SP_OBJECT_GENERATED
		       ? SP_KIND_GENERATED
		       : SP_KIND_NATIVE;
}

static inline bool sp_frame_is_exact(const struct sp_frame *frame)
{
	return frame->location.flags & SP_FRAME_EXACT;
}

static inline bool sp_frame_is_guessed(const struct sp_frame *frame)
{
	return frame->location.flags & (SP_FRAME_BY_FRAME_POINTER | SP_FRAME_MAYBE_PROLOGUE);
}

/* The frame's flags in a record for staprun. */
static inline u32 sp_printed_flags(const struct sp_frame *frame)
{
	return (sp_frame_is_exact(frame) ? SP_PRINTED_EXACT : 0) |
	       (sp_frame_is_guessed(frame) ? SP_PRINTED_GUESSED : 0);
}

#endif
