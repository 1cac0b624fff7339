/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arm's DWARF register numbers, and instructions that the walker and the compiler both decode. */
#ifndef SPILE_FORMATS_ARM_H
#define SPILE_FORMATS_ARM_H

#include "formats/types.h"

enum sp_aarch64_register {
	SP_AARCH64_FIRST_PRESERVED = 19,
	SP_AARCH64_FP = 29,
	SP_AARCH64_LR,
	SP_AARCH64_SP,
	SP_AARCH64_PC,
};

enum sp_arm_register {
	SP_ARM_THUMB_FP = 7,
	SP_ARM_SP = 13,
	SP_ARM_LR,
	SP_ARM_PC,
};

/* Set in a pointer to Thumb code. */
#define SP_ARM_THUMB_BIT 1

/* The `width` bits from `shift` on, as a signed number. */
static inline int sp_signed_field(sp_u32 word, int shift, int width)
{
	return (int)(word << (32 - shift - width)) >> (32 - width);
}

static inline bool sp_aarch64_is_direct_call(sp_u32 instruction)
{
	return (instruction & 0xfc000000) == 0x94000000;
}

static inline bool sp_aarch64_is_call(sp_u32 instruction)
{
	return sp_aarch64_is_direct_call(instruction) || (instruction & 0xfefff000) == 0xd63f0000;
}

/* A return, an indirect jump or an undefined instruction. */
static inline bool sp_aarch64_leaves(sp_u32 instruction)
{
	return (instruction & 0xfe3f0000) == 0xd61f0000 || !(instruction >> 16);
}

/* add x29, sp, #N */
static inline bool sp_aarch64_links_frame(sp_u32 instruction)
{
	return (instruction & 0xffc003ff) == 0x910003fd;
}

/* The displacement of a direct branch, in bytes; 0 for any other instruction. */
static inline int sp_aarch64_branch(sp_u32 instruction, bool *is_conditional)
{
	*is_conditional = (instruction & 0xfc000000) != 0x14000000;
	if (!*is_conditional)
		return sp_signed_field(instruction, 0, 26) * 4;
	if ((instruction & 0xff000000) == 0x54000000 || (instruction & 0x7e000000) == 0x34000000)
		return sp_signed_field(instruction, 5, 19) * 4;
	return (instruction & 0x7e000000) == 0x36000000 ? sp_signed_field(instruction, 5, 14) * 4
							: 0;
}

#endif
