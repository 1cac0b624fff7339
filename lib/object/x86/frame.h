/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is known about a function's stack frame before one of its instructions runs. */
#ifndef SPILE_OBJECT_X86_FRAME_H
#define SPILE_OBJECT_X86_FRAME_H

#include "lib/object/x86/code.h"

#define UNKNOWN_DEPTH INT32_MIN

/*
 * A depth is a distance below the CFA, in bytes. There is no padding, so frames can be hashed.
 *
 * To realign the stack, GCC may put the CFA in a register, round the sp down, and save that
 * register in the new frame. Depths in that frame count from a large constant, since their distance
 * from the CFA varies, and saved[sp] is the depth of the saved CFA.
 */
struct x86_frame {
	int32_t depth[GENERAL_REGISTERS]; /* of the address that each register holds */
	int32_t saved[GENERAL_REGISTERS]; /* of the copy of the caller's value; 0 if there is none
					   */
	uint16_t intact;       /* bit N: callee-saved register N holds the caller's value */
	uint16_t is_outermost; /* if so, the rest is 0 */
};

extern const struct x86_frame x86_outermost_frame;

struct x86_frame x86_entry_frame(const struct sp_unwind_architecture *architecture);

/* Whether fp points at the caller's fp, just below the return address. */
bool x86_has_frame_pointer(const struct sp_unwind_architecture *architecture,
			   const struct x86_frame *frame);

/*
 * Applies an instruction; for a call, up to its return, which removes `popped` bytes of arguments.
 * False if the return address can no longer be found.
 */
bool x86_execute(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
		 const struct x86_instruction *instruction, int popped);

/* Reduces *frame to what is also true of `other`. False if the two contradict each other. */
bool x86_merge(const struct sp_unwind_architecture *architecture, struct x86_frame *frame,
	       const struct x86_frame *other);

/*
 * Only the layout of the frame: nothing about other pointers into it, and no saved register counts
 * as intact. Code that starts with this frame must restore them all before it returns.
 */
struct x86_frame x86_layout_only(const struct sp_unwind_architecture *architecture,
				 const struct x86_frame *frame);

uint32_t x86_rule_of_frame(struct compiler *compiler, const struct x86_frame *frame,
			   bool follows_clone);

#endif
