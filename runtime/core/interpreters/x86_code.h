/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Recognises the few x86-64 instructions that tell how far generated code has got with its frame.
 * `code` is always the eight bytes at an instruction, as a little-endian word.
 */
#ifndef SPILE_CORE_INTERPRETERS_X86_CODE_H
#define SPILE_CORE_INTERPRETERS_X86_CODE_H

#include "formats/machine.h"

#define REX_B 0x41
#define PUSH 0x50 /* plus the register */
#define PUSH_RBP 0x55
#define POP 0x58 /* plus the register */
#define POP_RBP 0x5d
#define RET 0xc3
#define LEAVE 0xc9
#define CALL 0xe8
#define MOVE_TO_R10 0xba49
#define CALL_R10 0xd2ff41

/* As instructions number them. */
enum {
	RAX,
	RCX,
	RDX,
	RBX,
	RSP,
	RBP,
	RSI,
	RDI,
	R13 = 13
};

/* An instruction that only moves data or the sp. The length is 0 for any other. */
struct sp_x86_movement {
	sp_u32 length;
	sp_long popped; /* in bytes */
};

static inline bool starts_with(sp_u64 code, sp_u64 bytes, sp_u32 length)
{
	return (code & ((1ULL << 8 * length) - 1)) == bytes;
}

/* Whether it is `mov to, from`, in either of its encodings. */
bool sp_x86_is_move(sp_u64 code, sp_u32 to, sp_u32 from);
/* The operand of `sub rsp`, or 0 if it is another instruction. */
sp_u64 sp_x86_subtracted(sp_u64 code);
struct sp_x86_movement sp_x86_decode_movement(sp_u64 code);

#endif
