// SPDX-License-Identifier: GPL-2.0-or-later
#include "x86_code.h"
#include "../base/bytes.h"

#define STORE 0x89
#define LOAD 0x8b
#define LEA 0x8d
#define POP_TO_MEMORY 0x8f
#define VZEROUPPER 0x77f8c5
#define SUB_RSP_8 0xec8348
#define SUB_RSP_32 0xec8148
#define ADD_FOR_SUB 0x280000 /* the bits that tell `add rsp` from those */

bool sp_x86_is_move(sp_u64 code, sp_u32 to, sp_u32 from)
{
	const sp_u32 load = 0x48 | (to >> 3) << 2 | from >> 3 | LOAD << 8 |
			    (0xc0 | (to & 7) << 3 | (from & 7)) << 16;
	const sp_u32 store = 0x48 | (from >> 3) << 2 | to >> 3 | STORE << 8 |
			     (0xc0 | (from & 7) << 3 | (to & 7)) << 16;

	return starts_with(code, load, 3) || starts_with(code, store, 3);
}

sp_u64 sp_x86_subtracted(sp_u64 code)
{
	if (starts_with(code, SUB_RSP_8, 3))
		return (sp_u8)(code >> 24);
	return starts_with(code, SUB_RSP_32, 3) ? (sp_u32)(code >> 24) : 0;
}

static sp_u32 length_with_operand(sp_u64 code, sp_u32 opcode_length)
{
	code >>= 8 * opcode_length;
	return opcode_length + sp_x86_operand_length(code, code >> 8);
}

/* The opcode after the prefixes of an SSE, VEX or EVEX instruction is at this index; or 0. */
static sp_u32 vector_prefix_length(sp_u64 code)
{
	const sp_u8 first = code;
	const sp_u32 rex = (code & 0xf000) == 0x4000;

	if (first == 0xf2 || first == 0xf3)
		return (sp_u8)(code >> (8 + 8 * rex)) == 0x0f ? 2 + rex : 0;
	return first == 0xc5 ? 2 : first == 0xc4 ? 3 : first == 0x62 ? 4 : 0;
}

static struct sp_x86_movement decode_vector_move(sp_u64 code)
{
	const sp_u32 prefix = vector_prefix_length(code);
	const sp_u8 opcode = code >> 8 * prefix;

	if (starts_with(code, VZEROUPPER, 3))
		return (struct sp_x86_movement){ 3, 0 };
	/* movss, movsd, kmov and movdqu, in both directions. */
	if (prefix && ((opcode & ~1) == 0x10 || (opcode & ~1) == 0x90 || (opcode & ~0x10) == 0x6f))
		return (struct sp_x86_movement){ length_with_operand(code, prefix + 1), 0 };
	return (struct sp_x86_movement){ 0, 0 };
}

struct sp_x86_movement sp_x86_decode_movement(sp_u64 code)
{
	const sp_u32 rex = (code & 0xf0) == 0x40;
	const sp_u8 opcode = code >> 8 * rex;

	if (sp_x86_subtracted(code))
		return (struct sp_x86_movement){ code & 0x200 ? 4 : 7, -sp_x86_subtracted(code) };
	if (sp_x86_subtracted(code ^ ADD_FOR_SUB))
		return (struct sp_x86_movement){ code & 0x200 ? 4 : 7,
						 sp_x86_subtracted(code ^ ADD_FOR_SUB) };
	if ((opcode & 0xf0) == PUSH)
		return (struct sp_x86_movement){ rex + 1,
						 opcode < POP ? -(int)SP_WORD : (int)SP_WORD };
	if (opcode == POP_TO_MEMORY)
		return (struct sp_x86_movement){ length_with_operand(code, rex + 1), SP_WORD };
	if (opcode == STORE || opcode == LOAD || opcode == LEA)
		return (struct sp_x86_movement){ length_with_operand(code, rex + 1), 0 };
	if (starts_with(code, MOVE_TO_R10, 2))
		return (struct sp_x86_movement){ 10, 0 };
	return decode_vector_move(code);
}
