// SPDX-License-Identifier: GPL-2.0-or-later
/* Each machine's registers. */
#include "formats/machine.h"

const struct sp_unwind_architecture sp_unwind_architectures[SP_UNWIND_MACHINES] = {
	[SP_UNWIND_X86_64] = {
		.word_size = 8,
		.register_count = SP_X86_64_IP + 1,
		.pc = SP_X86_64_IP,
		.sp = SP_X86_64_SP,
		.fp = SP_X86_64_BP,
		.preserved_count = 5,
		.preserved = { SP_X86_64_BX, SP_X86_64_R12, SP_X86_64_R13, SP_X86_64_R14,
			       SP_X86_64_R15 },
		.frame_state = sp_x86_64_frame_state,
		.ends_with_call = sp_x86_ends_with_call,
	},
	[SP_UNWIND_I386] = {
		.word_size = 4,
		.register_count = SP_I386_IP + 1,
		.pc = SP_I386_IP,
		.sp = SP_I386_SP,
		.fp = SP_I386_BP,
		.preserved_count = 3,
		.preserved = { SP_I386_BX, SP_I386_SI, SP_I386_DI },
		.frame_state = sp_i386_frame_state,
		.ends_with_call = sp_x86_ends_with_call,
	},
	[SP_UNWIND_AARCH64] = {
		.word_size = 8,
		.register_count = SP_AARCH64_PC + 1,
		.pc = SP_AARCH64_PC,
		.sp = SP_AARCH64_SP,
		.fp = SP_AARCH64_FP,
		.link = SP_AARCH64_LR,
		.preserved_count = 10,
		.preserved = { 19, 20, 21, 22, 23, 24, 25, 26, 27, 28 },
		.frame_state = sp_aarch64_frame_state,
		.ends_with_call = sp_aarch64_ends_with_call,
	},
	[SP_UNWIND_ARM] = {
		.word_size = 4,
		.register_count = SP_ARM_PC + 1,
		.pc = SP_ARM_PC,
		.sp = SP_ARM_SP,
		.fp = SP_ARM_THUMB_FP,
		.link = SP_ARM_LR,
		.preserved_count = 7,
		.preserved = { 4, 5, 6, 8, 9, 10, 11 },
		.ends_with_call = sp_arm_ends_with_call,
	},
};
