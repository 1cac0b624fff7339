/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The instructions that a uprobe can be put on. The kernel reports its own refusal only if some
 * process maps the file at that moment, and it accepts some instructions that it then gets wrong.
 */
#ifndef SPILE_FORMATS_BREAKPOINTS_H
#define SPILE_FORMATS_BREAKPOINTS_H

#include "formats/types.h"

/* How many bytes of code these functions read. */
#define SP_BREAKPOINT_SAMPLE 16

#define SP_ENDBR_SIZE 4

#define SP_BYTE_IS_AMONG(byte, bytes) sp_byte_is_among(byte, bytes, sizeof(bytes) - 1)

static inline bool sp_byte_is_among(sp_u8 byte, const char *bytes, sp_size count)
{
	while (count--)
		if ((sp_u8)bytes[count] == byte)
			return true;
	return false;
}

/* Port I/O, software interrupts and privileged instructions. */
static inline bool sp_x86_opcode_is_refused(sp_u8 opcode)
{
	return (opcode & 0xfc) == 0x6c || (opcode & 0xf4) == 0xe4 ||
	       SP_BYTE_IS_AMONG(opcode, "\xcc\xcd\xcf\xf1\xf4\xfa\xfb");
}

/*
 * The kernel takes the opcode after a VEX or EVEX prefix for a one-byte opcode. It skips those that
 * look like a jump or a nop, such as vpbroadcastb, resumes at the wrong address after those that
 * look like a return, and refuses those that look invalid.
 */
static inline bool sp_x86_vex_opcode_is_misread(sp_u8 opcode)
{
	return (opcode & 0xf0) == 0x70 || sp_x86_opcode_is_refused(opcode) ||
	       SP_BYTE_IS_AMONG(opcode, "\x90\x9d\xc2\xc3\xca\xcb\xe8\xe9\xeb\xff") ||
	       SP_BYTE_IS_AMONG(opcode, "\x06\x07\x0e\x16\x17\x1e\x1f\x27\x2f\x37\x3f\x60\x61"
					"\x82\x9a\xce\xd4\xd5\xd6\xea");
}

static inline bool sp_x86_takes_uprobe(const sp_u8 *code)
{
	for (int i = 0; i < 4 && SP_BYTE_IS_AMONG(*code, "\x64\x65\x66\x67\xf2\xf3"); i++)
		code++;
	if (*code == 0xc5 || *code == 0xc4 || *code == 0x62)
		return !sp_x86_vex_opcode_is_misread(code[*code == 0xc5	  ? 2
							  : *code == 0xc4 ? 3
									  : 4]);
	/* The lock prefix and the other segment prefixes, of which one also means notrack. */
	return !SP_BYTE_IS_AMONG(*code, "\x26\x2e\x36\x3e\xf0") && !sp_x86_opcode_is_refused(*code);
}

static inline bool sp_aarch64_takes_uprobe(const sp_u8 *code)
{
	sp_u32 word;

	__builtin_memcpy(&word, code, sizeof(word));
	return (word & 0xfe000800) != 0xd6000800 && /* a branch with pointer authentication */
	       (word & 0x3f800000) != 0x08000000 && /* an exclusive load or store */
	       (word & 0xff000000) != 0xd4000000;   /* svc, brk and their kin */
}

#endif
