// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/probes/stack_depth.h"

#include <string.h>

#include "translator/abi.h"

#define LINK_REGISTER 30

/* Compilers reuse the link register only after they have saved it in a frame. */
static bool loads_through_link_register(const struct code_map *map,
					const struct instruction *instruction, const uint8_t *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return (word & 0x2a000000) == 0x28000000 && (word >> 5 & 31) == LINK_REGISTER &&
	       frame_state_at(map, instruction->address, NULL) != FRAME_PRESENT;
}

/* NULL for a register that is not tracked. */
static int64_t *depth_of(struct stack_depth *depth, unsigned int name)
{
	if (name == X86_REG_RSP || name == X86_REG_ESP)
		return &depth->sp;
	return name == X86_REG_RBP || name == X86_REG_EBP ? &depth->fp : NULL;
}

static int64_t lowered(const int64_t *depth, int64_t bytes)
{
	return depth && *depth != DEPTH_UNKNOWN ? *depth + bytes : DEPTH_UNKNOWN;
}

static int64_t depth_of_address(struct stack_depth *depth, const cs_x86_op *operand)
{
	return operand->type == X86_OP_MEM && operand->mem.index == X86_REG_INVALID
		       ? lowered(depth_of(depth, operand->mem.base), -operand->mem.disp)
		       : DEPTH_UNKNOWN;
}

/* What an instruction leaves in its first operand, which is a tracked register. */
static int64_t depth_after(struct stack_depth *depth, const cs_insn *instruction)
{
	const cs_x86_op *to = instruction->detail->x86.operands, *from = to + 1;

	if (instruction->id == X86_INS_LEA)
		return depth_of_address(depth, from);
	if (instruction->id == X86_INS_MOV && from->type == X86_OP_REG)
		return lowered(depth_of(depth, from->reg), 0);
	if (instruction->id == X86_INS_SUB && from->type == X86_OP_IMM)
		return lowered(depth_of(depth, to->reg), from->imm);
	if (instruction->id == X86_INS_ADD && from->type == X86_OP_IMM)
		return lowered(depth_of(depth, to->reg), -from->imm);
	return DEPTH_UNKNOWN;
}

static bool apply_x86(const cs_insn *instruction, int64_t word_size, struct stack_depth *depth)
{
	const cs_x86_op *first = instruction->detail->x86.operands;
	const bool writes = instruction->detail->x86.op_count && (first->access & CS_AC_WRITE);

	switch (instruction->id) {
	case X86_INS_PUSH:
	case X86_INS_PUSHFD:
	case X86_INS_PUSHFQ:
		depth->sp = lowered(&depth->sp, word_size);
		return false;
	case X86_INS_POP:
	case X86_INS_POPFD:
	case X86_INS_POPFQ:
		depth->sp = lowered(&depth->sp, -word_size);
		break;
	case X86_INS_LEAVE:
		*depth = (struct stack_depth){ lowered(&depth->fp, -word_size), DEPTH_UNKNOWN };
		break;
	case X86_INS_ENTER:
	case X86_INS_PUSHAL:
	case X86_INS_POPAL:
		*depth = NO_DEPTH;
		break;
	case X86_INS_OR: /* with 0 and a lock prefix, it is a memory barrier */
		return false;
	default:
		break;
	}
	if (writes && first->type == X86_OP_REG && depth_of(depth, first->reg))
		*depth_of(depth, first->reg) = depth_after(depth, instruction);
	return (writes && depth_of_address(depth, first) == 0) ||
	       (depth->sp != DEPTH_UNKNOWN && depth->sp < 0);
}

bool moves_return_address(const struct code_map *map, const struct instruction *instruction,
			  const uint8_t *code, struct stack_depth *depth)
{
	if (map->machine == SP_UNWIND_AARCH64)
		return loads_through_link_register(map, instruction, code);
	return instruction->detail &&
	       apply_x86(instruction->detail, map->info->abi->word_size, depth);
}
