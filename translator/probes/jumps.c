// SPDX-License-Identifier: GPL-2.0-or-later
/* The conditions and operands of x86 and AArch64 jumps. */
#include "translator/probes/jumps.h"

#include "translator/abi.h"

static bool find_register(const struct code_map *map, x86_reg capstone_register, sp_u8 *number)
{
	unsigned int shift;
	int found = map->info->abi->named_register(
		cs_reg_name(disassembler_handle(map->disassembler), capstone_register), &shift);

	*number = (sp_u8)found;
	return found != ABI_NO_REGISTER;
}

static bool describe_x86_operand(const struct code_map *map, const struct instruction *jump,
				 struct sp_jump_target *target)
{
	const cs_x86_op *operand = &jump->detail->detail->x86.operands[0];
	const x86_op_mem *memory = &operand->mem;

	if (operand->type == X86_OP_REG) {
		target->has_base = true;
		return find_register(map, operand->reg, &target->base);
	}
	target->is_loaded = true;
	target->has_base = memory->base != X86_REG_INVALID;
	target->scale = memory->index != X86_REG_INVALID ? memory->scale : 0;
	target->displacement = memory->disp + (memory->base == X86_REG_RIP ? jump->length : 0);
	return memory->segment == X86_REG_INVALID &&
	       (!target->has_base || find_register(map, memory->base, &target->base)) &&
	       (!target->scale || find_register(map, memory->index, &target->index));
}

bool describe_jump(const struct code_map *map, const struct instruction *jump, const uint8_t *code,
		   struct sp_exit *exit)
{
	/* A jump to a PLT stub leads to wherever its slot does. */
	const uint64_t slot = jump->is_indirect ? 0 : plt_slot_of(map, jump->target);

	if (!jump->is_indirect)
		exit->target = (struct sp_jump_target){
			.has_base = true,
			.base = map->info->abi->instruction_pointer,
			.displacement = (sp_long)((slot ?: jump->target) - jump->address),
			.is_loaded = slot,
		};
	if (map->machine == SP_UNWIND_AARCH64) {
		uint32_t word;

		memcpy(&word, code, sizeof(word));
		exit->condition = jump->is_conditional ? word : 0;
		if (jump->is_indirect)
			exit->target =
				(struct sp_jump_target){ .has_base = true, .base = word >> 5 & 31 };
		return true;
	}

	const uint8_t *opcode = jump->detail->detail->x86.opcode;

	if (jump->is_conditional)
		exit->condition = opcode[0] == 0x0f ? opcode[1] - 0x10 : opcode[0];
	if (jump->is_indirect)
		return describe_x86_operand(map, jump, &exit->target);
	return jump->detail->id != X86_INS_XBEGIN;
}
