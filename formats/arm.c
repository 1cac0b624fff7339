// SPDX-License-Identifier: GPL-2.0-or-later
/* The AArch64, ARM and Thumb instructions that the walker recognises at run time. */
#include "formats/machine.h"
#include "formats/freestanding.h"

#define MAX_SCANNED 192

static bool names_link(sp_u32 instruction, bool is_pair)
{
	return (instruction & 31) == SP_AARCH64_LR ||
	       (is_pair && (instruction >> 10 & 31) == SP_AARCH64_LR);
}

/* Whether the instruction shows where the return address is before it runs, and if so, where. */
static bool reveals(sp_u32 instruction, enum sp_frame_state *state)
{
	bool is_pair = (instruction & 0xfe000000) == 0xa8000000;
	bool is_transfer = is_pair || (instruction & 0xfe800000) == 0xf8000000;
	bool is_load = instruction & 1U << 22;

	*state = SP_FRAME_LINKED;
	if (sp_aarch64_is_call(instruction) ||
	    (is_transfer && is_load && names_link(instruction, is_pair)))
		return true;
	*state = SP_FRAME_ABSENT;
	return sp_aarch64_links_frame(instruction) ||
	       (is_transfer && names_link(instruction, is_pair) &&
		(instruction >> 5 & 31) == SP_AARCH64_SP) ||
	       (instruction & 0xfffff000) == 0xd65f0000 || /* ret */
	       (instruction & 0xffffffdf) == 0xd61f0200 || /* br x16 or x17: a tail call */
	       (instruction | 0x40) == 0xd503237f ||	   /* paciasp, pacibsp */
	       instruction == 0xaa1e03e9;		   /* mov x9, lr: a traced entry */
}

/*
 * Scans forward for the first instruction that saves, reloads or uses the return address.
 * Conditional branches are not taken, except to leave a loop.
 */
enum sp_frame_state sp_aarch64_frame_state(sp_u64 pc, sp_read_code *read, void *source)
{
	enum sp_frame_state state;
	bool has_looped = false;
	sp_u32 instruction;

	for (int i = 0; i < MAX_SCANNED && read(source, pc, &instruction, sizeof(instruction));
	     i++) {
		bool is_conditional;
		int distance = sp_aarch64_branch(instruction, &is_conditional);

		if (reveals(instruction, &state))
			return state;
		if (sp_aarch64_leaves(instruction))
			break;
		if (distance && (!is_conditional || (has_looped && distance > 0))) {
			has_looped = distance < 0;
			pc += distance;
		} else {
			pc += sizeof(instruction);
		}
	}
	return SP_FRAME_LINKED;
}

static sp_u32 last_word(const sp_u8 *code)
{
	sp_u32 word;

	__builtin_memcpy(&word, code + SP_CODE_SAMPLE - sizeof(word), sizeof(word));
	return word;
}

bool sp_aarch64_ends_with_call(const sp_u8 *code)
{
	return sp_aarch64_is_call(last_word(code));
}

/* By now the return address has lost the bit that tells ARM from Thumb. */
bool sp_arm_ends_with_call(const sp_u8 *code)
{
	sp_u32 word = last_word(code);

	return (word & 0x0f000000) == 0x0b000000 || (word & 0xfe000000) == 0xfa000000 ||
	       (word & 0x0ffffff0) == 0x012fff30 || (word & 0xc000f800) == 0xc000f000 ||
	       (word >> 16 & 0xff87) == 0x4780;
}

bool sp_arm_ends_with_system_call(const sp_u8 *code)
{
	return last_word(code) == 0xef000000 || last_word(code) >> 16 == 0xdf00;
}
