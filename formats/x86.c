// SPDX-License-Identifier: GPL-2.0-or-later
/* The x86-64 and i386 instructions that the walker recognises at run time, in the kernel. */
#include "formats/machine.h"
#include "formats/freestanding.h"

#define REX_W 0x48

static bool is_endbr(const sp_u8 *code)
{
	return code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && (code[3] | 1) == 0xfb;
}

/* "mov %sp, %bp" has two encodings. */
bool sp_x86_links_frame(enum sp_unwind_machine machine, const sp_u8 *code)
{
	if (machine == SP_UNWIND_X86_64 && *code++ != REX_W)
		return false;
	return (code[0] == 0x89 && code[1] == 0xe5) || (code[0] == 0x8b && code[1] == 0xec);
}

static bool returns(const sp_u8 *code)
{
	return code[0] == 0xc3 || code[0] == 0xc2 || (code[0] == 0xf3 && code[1] == 0xc3);
}

static bool is_prologue(enum sp_unwind_machine machine, const sp_u8 *code)
{
	if (is_endbr(code))
		code += 4;
	return code[0] == SP_X86_PUSH_BP && sp_x86_links_frame(machine, code + 1);
}

static enum sp_frame_state frame_state(enum sp_unwind_machine machine, sp_u64 pc,
				       sp_read_code *read, void *source)
{
	sp_u8 code[SP_CODE_SAMPLE];

	if (!read(source, pc, code, sizeof(code)))
		return SP_FRAME_LINKED;
	if (returns(code) || is_prologue(machine, code))
		return SP_FRAME_ABSENT;
	return sp_x86_links_frame(machine, code) ? SP_FRAME_PUSHED : SP_FRAME_LINKED;
}

enum sp_frame_state sp_x86_64_frame_state(sp_u64 pc, sp_read_code *read, void *source)
{
	return frame_state(SP_UNWIND_X86_64, pc, read, source);
}

enum sp_frame_state sp_i386_frame_state(sp_u64 pc, sp_read_code *read, void *source)
{
	return frame_state(SP_UNWIND_I386, pc, read, source);
}

int sp_x86_operand_length(sp_u8 modrm, sp_u8 sib)
{
	int mode = modrm >> 6, base = modrm & 7, length = 1;

	if (mode == 3)
		return length;
	if (base == 4) {
		base = sib & 7;
		length++;
	}
	if (mode == 1)
		return length + 1;
	return mode == 2 || base == 5 ? length + 4 : length;
}

bool sp_x86_ends_with_call(const sp_u8 *code)
{
	const sp_u8 *end = code + SP_CODE_SAMPLE;

	if (end[-5] == 0xe8)
		return true;
	for (int length = 2; length <= 7; length++) {
		const sp_u8 *call = end - length;

		if (call[0] == 0xff && (call[1] & 0x38) == 0x10 &&
		    1 + sp_x86_operand_length(call[1], length > 2 ? call[2] : 0) == length)
			return true;
	}
	return false;
}
