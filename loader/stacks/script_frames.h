/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Script frames in a profile. */
#ifndef SPILE_LOADER_STACKS_SCRIPT_FRAMES_H
#define SPILE_LOADER_STACKS_SCRIPT_FRAMES_H

#include "formats/frames.h"
#include "lib/profile/profile.h"

/* How the text of python3_sprint_backtrace() starts. */
#define FIRST_NUMBERED_FRAME "#0    "

/* Returns its number. It is named "function (file:line)", and a marker counts as a truncation. */
uint32_t profile_script_frame(struct profile *profile, const struct sp_named_frame *frame);

/*
 * Reads a line of a sprint_ function's text, from after its address, and cuts it into the frame's
 * names. False, with the line unchanged, if it is no script frame.
 */
bool parse_script_frame(char *line, struct sp_named_frame *frame);

#endif
