// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * x86 instructions, by Capstone. It lacks many that are newer than AVX2, and gives some the wrong
 * length. Those all lie in opcode maps where one rule gives the length, so that rule has the last
 * word.
 */
#include <string.h>

#include "formats/machine.h"
#include "lib/disasm/internal.h"

#define LONGEST_INSTRUCTION 15

enum opcode_map {
	MAP_0F = 1,
	MAP_0F38,
	MAP_0F3A,
	MAP_FP16 = 5,
	MAP_FP16_38,
	XOP_8 = 8,
	XOP_9,
	XOP_A
};

/* What precedes the ModRM byte of an instruction with a regular encoding. */
struct opcode {
	unsigned int end;
	unsigned int immediate_size;
	bool has_modrm;
};

static bool is_legacy_prefix(uint8_t byte)
{
	return byte && strchr("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", byte);
}

/* The length of a VEX, EVEX or XOP prefix, or 0. In i386 code these bytes have older meanings. */
static unsigned int vex_prefix(const uint8_t *code, bool is_64_bit, unsigned int *map)
{
	*map = code[0] == 0xc5 ? MAP_0F : code[1] & (code[0] == 0x62 ? 7 : 31);
	if (code[0] == 0x8f)
		return *map >= XOP_8 ? 3 : 0;
	if (!is_64_bit && code[1] < 0xc0)
		return 0;
	return code[0] == 0xc5 ? 2 : code[0] == 0xc4 ? 3 : code[0] == 0x62 ? 4 : 0;
}

static bool read_vex_opcode(unsigned int map, uint8_t byte, struct opcode *opcode)
{
	switch (map) {
	case MAP_0F:
		opcode->has_modrm = byte != 0x77; /* vzeroupper */
		opcode->immediate_size =
			(byte & 0xfc) == 0x70 || byte == 0xc2 || (byte >= 0xc4 && byte <= 0xc6);
		return true;
	case MAP_0F3A:
	case XOP_8:
		opcode->immediate_size = 1;
		return true;
	case XOP_A:
		opcode->immediate_size = 4;
		return true;
	default:
		return map == MAP_0F38 || map == MAP_FP16 || map == MAP_FP16_38 || map == XOP_9;
	}
}

/* The three-byte opcodes, the groups that extensions add to, the hint nops, ud1 and ud0. */
static bool read_escaped_opcode(uint8_t byte, struct opcode *opcode)
{
	opcode->end += byte == 0x38 || byte == 0x3a ? 3 : 2;
	opcode->immediate_size = byte == 0x3a;
	return (byte & 0xf8) == 0x18 || (byte && strchr("\x01\x0d\x38\x3a\xae\xb9\xc7\xff", byte));
}

/* 0 unless the encoding is regular. `code` is padded to twice the longest instruction. */
static unsigned int regular_length(const uint8_t *code, bool is_64_bit,
				   struct instruction *instruction)
{
	struct opcode opcode = { .has_modrm = true };
	unsigned int map;

	for (; opcode.end < LONGEST_INSTRUCTION && is_legacy_prefix(code[opcode.end]); opcode.end++)
		if (code[opcode.end] == 0x67 && !is_64_bit)
			return 0; /* 16-bit addresses have another ModRM byte */

	unsigned int prefix = vex_prefix(code + opcode.end, is_64_bit, &map);

	if (prefix) {
		instruction->vex_opcode = code[opcode.end + prefix];
		opcode.end += prefix + 1;
		if (!read_vex_opcode(map, instruction->vex_opcode, &opcode))
			return 0;
	} else {
		opcode.end += is_64_bit && (code[opcode.end] & 0xf0) == 0x40; /* REX */

		uint8_t byte = code[opcode.end + 1];

		if (code[opcode.end] != 0x0f || !read_escaped_opcode(byte, &opcode))
			return 0;
		if (byte == 0xb9 || byte == 0xff)
			instruction->flow = FLOW_TRAP;
		instruction->is_nop =
			byte == 0x1f || (byte == 0x1e && (code[opcode.end] | 1) == 0xfb);
	}
	if (opcode.has_modrm)
		opcode.end += sp_x86_operand_length(code[opcode.end], code[opcode.end + 1]);
	return opcode.end + opcode.immediate_size;
}

static enum control_flow flow_of(csh handle, const cs_insn *decoded)
{
	switch (decoded->id) {
	case X86_INS_CALL:
		return FLOW_CALL;
	case X86_INS_RET:
		return FLOW_RETURN;
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
	case X86_INS_XBEGIN:
		return FLOW_JUMP;
	case X86_INS_UD2:
	case X86_INS_HLT:
	case X86_INS_INT3:
		return FLOW_TRAP;
	case X86_INS_LJMP:
	case X86_INS_LCALL:
		return FLOW_OTHER;
	default:
		if (cs_insn_group(handle, decoded, CS_GRP_RET) ||
		    cs_insn_group(handle, decoded, CS_GRP_IRET))
			return FLOW_OTHER;
		return cs_insn_group(handle, decoded, CS_GRP_JUMP) ? FLOW_JUMP : FLOW_NEXT;
	}
}

/* i386 code is padded with "lea 0(%esi), %esi" and "mov %esi, %esi". */
static bool is_i386_padding(const cs_insn *decoded)
{
	const cs_x86_op *to = decoded->detail->x86.operands, *from = to + 1;

	if (decoded->id == X86_INS_LEA)
		return from->mem.base == to->reg && !from->mem.disp &&
		       (from->mem.index == X86_REG_INVALID || from->mem.index == X86_REG_EIZ);
	return decoded->id == X86_INS_MOV && to->type == X86_OP_REG && from->type == X86_OP_REG &&
	       to->reg == from->reg;
}

static void classify(csh handle, const cs_insn *decoded, struct instruction *instruction)
{
	const cs_x86 *x86 = &decoded->detail->x86;
	bool has_immediate = x86->op_count && x86->operands[0].type == X86_OP_IMM;

	instruction->flow = flow_of(handle, decoded);
	instruction->is_nop = decoded->id == X86_INS_NOP;
	if (instruction->flow == FLOW_RETURN && has_immediate)
		instruction->popped = (uint16_t)x86->operands[0].imm;
	if (instruction->flow != FLOW_CALL && instruction->flow != FLOW_JUMP)
		return;
	instruction->is_conditional = instruction->flow == FLOW_JUMP && decoded->id != X86_INS_JMP;
	instruction->is_indirect = !has_immediate;
	if (has_immediate)
		instruction->target = x86->operands[0].imm;
}

bool decode_x86(struct disassembler *disassembler, const uint8_t *code, size_t size,
		struct instruction *instruction)
{
	uint8_t padded[2 * LONGEST_INSTRUCTION] = { 0 };
	uint64_t address = instruction->address;
	cs_insn *decoded = disassembler->scratch;

	if (size > LONGEST_INSTRUCTION)
		size = LONGEST_INSTRUCTION;
	memcpy(padded, code, size);
	instruction->length =
		regular_length(padded, disassembler->machine == SP_UNWIND_X86_64, instruction);
	if (instruction->length > size)
		return false;
	if (!cs_disasm_iter(disassembler->handle, &code, &size, &address, decoded))
		return instruction->length > 0;
	if (!instruction->length) {
		instruction->length = decoded->size;
		classify(disassembler->handle, decoded, instruction);
		instruction->is_nop |=
			disassembler->machine == SP_UNWIND_I386 && is_i386_padding(decoded);
	}
	if (instruction->length == decoded->size)
		instruction->detail = decoded;
	return true;
}
