/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How a module hands its arrays to staprun as profiles. As in formats/protocol.h, a released number
 * or layout never changes its meaning.
 *
 * An array is its name and then, for each entry, its keys and its value. Frames recur, so each is
 * described once and then goes by a slot number, until another frame takes that slot.
 */
#ifndef SPILE_FORMATS_PROFILE_PROTOCOL_H
#define SPILE_FORMATS_PROFILE_PROTOCOL_H

#include "formats/stack_protocol.h"

#define SP_PROFILE_SLOTS 16384

enum sp_profile_record_type {
	SP_RECORD_PROFILE_ARRAY = SP_RECORD_STACKS + 0x80, /* its name */
	SP_RECORD_PROFILE_SLOT,				   /* struct sp_profile_slot */
	SP_RECORD_PROFILE_FRAMES,      /* sp_u16 slots: the next frames of a key, innermost first */
	SP_RECORD_PROFILE_STACK,       /* ends those; holds the reason if the stack was truncated */
	SP_RECORD_PROFILE_TEXT,	       /* a key that is no backtrace */
	SP_RECORD_PROFILE_VALUE,       /* struct sp_profile_value; ends an entry */
	SP_RECORD_PROFILE_DONE,	       /* after the last array */
	SP_RECORD_PROFILE_SCRIPT_SLOT, /* struct sp_script_frame_record */
};

/* An info entry, "NAME:NANOSECONDS", for each array that is filled only by sampling at that period.
 */
#define SP_SAMPLED_KEY "sampled"

struct sp_profile_slot {
	struct sp_user_frame frame;
	sp_u32 slot;
	sp_u32 is_kernel;
	char names[]; /* the kernel function's and its module's, or empty ones; NUL-terminated */
};

struct sp_profile_value {
	sp_long value;
	sp_long count; /* 0 unless it is a statistic */
};

#endif
