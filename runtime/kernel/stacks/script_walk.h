/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Script frames in a task's user stack. See core/interpreters/walker.h for how they are found. */
#ifndef SPILE_KERNEL_STACKS_SCRIPT_WALK_H
#define SPILE_KERNEL_STACKS_SCRIPT_WALK_H

#include "capture.h"

/* These are called during a walk, in any context. */

/* The walk has reached `found`, whose object has an interpreter table. */
void sp_note_interpreter(struct sp_user_walk *user, const struct sp_mapping *found);
/*
 * Whether the walker may keep that mapping, and so will not ask for it again. Later walks then go
 * between the two calls that follow, which note the interpreter if a frame lies in it.
 */
bool sp_keep_interpreter(struct sp_user_walk *user, const struct sp_mapping *found);
void sp_expect_kept_interpreter(struct sp_user_walk *user);
void sp_note_kept_interpreter(struct sp_user_walk *user);
/* The walk has reached generated code, which an interpreter may be able to unwind. */
void sp_note_generated_code(struct sp_user_walk *user);
/*
 * Walks again if generated code came before its runtime was known. The frame pointer was followed
 * there, which may have skipped callers.
 */
void sp_rewalk_generated_code(struct sp_user_walk *user, struct sp_stack *stack);
/* Runs the walkers. If that leaves user->scripts set, sp_merge_script_frames() must follow. */
void sp_walk_scripts(struct sp_user_walk *user, u32 end);
void sp_merge_script_frames(struct sp_user_walk *user, struct sp_stack *stack);

/* In user_walk.c. Sets the registers as they were at the start of the last native walk. */
void sp_rewind_user_walk(struct sp_user_walk *user);

#endif
