// SPDX-License-Identifier: GPL-2.0-or-later
/* Reduces Capstone's description of an instruction to its effect on the stack frame. */
#include "lib/object/x86/code.h"

#define SYSTEM_CALL_VECTOR 0x80
#define TCB_SYSINFO 0x10 /* where i386 C libraries keep the address of __kernel_vsyscall */

struct register_name {
	bool is_general;
	uint8_t x86_64, i386;
};

#define LEGACY(name, low)                                                                          \
	[X86_REG_R##name] = { true, SP_X86_64_##name, SP_I386_##name },                            \
	[X86_REG_E##name] = { true, SP_X86_64_##name, SP_I386_##name },                            \
	[X86_REG_##name] = { true, SP_X86_64_##name, SP_I386_##name },                             \
	[X86_REG_##low] = { true, SP_X86_64_##name, SP_I386_##name }
#define HIGH_BYTE(name, high) [X86_REG_##high] = { true, SP_X86_64_##name, SP_I386_##name }
#define NUMBERED(n)                                                                                \
	[X86_REG_R##n] = { true, n, 0 }, [X86_REG_R##n##D] = { true, n, 0 },                       \
	[X86_REG_R##n##W] = { true, n, 0 }, [X86_REG_R##n##B] = { true, n, 0 }

static const struct register_name register_names[X86_REG_ENDING] = {
	LEGACY(AX, AL),	   LEGACY(BX, BL),    LEGACY(CX, CL),  LEGACY(DX, DL),	  LEGACY(SI, SIL),
	LEGACY(DI, DIL),   LEGACY(BP, BPL),   LEGACY(SP, SPL), HIGH_BYTE(AX, AH), HIGH_BYTE(BX, BH),
	HIGH_BYTE(CX, CH), HIGH_BYTE(DX, DH), NUMBERED(8),     NUMBERED(9),	  NUMBERED(10),
	NUMBERED(11),	   NUMBERED(12),      NUMBERED(13),    NUMBERED(14),	  NUMBERED(15),
};

/* The general register that Capstone's register is part of, or NO_REGISTER. */
static unsigned number_of(const struct compiler *compiler, unsigned name)
{
	if (name >= X86_REG_ENDING || !register_names[name].is_general)
		return NO_REGISTER;
	return compiler->machine == SP_UNWIND_I386 ? register_names[name].i386
						   : register_names[name].x86_64;
}

/* NO_REGISTER unless the operand is a general register in its full width. */
static unsigned full_register(const struct compiler *compiler, const cs_x86_op *operand)
{
	return operand->type == X86_OP_REG && operand->size == compiler->architecture->word_size
		       ? number_of(compiler, operand->reg)
		       : NO_REGISTER;
}

static bool set_effect(struct x86_instruction *instruction, enum effect effect, unsigned reg,
		       unsigned base, int64_t operand)
{
	instruction->effect = effect;
	instruction->reg = reg;
	instruction->base = base;
	instruction->operand = (int32_t)operand;
	return true;
}

/* NO_REGISTER unless the operand is in memory, at a constant offset from a register. */
static unsigned base_of(const struct compiler *compiler, const cs_x86 *x86,
			const cs_x86_op *operand)
{
	bool is_simple = operand->type == X86_OP_MEM && operand->mem.index == X86_REG_INVALID &&
			 operand->mem.segment == X86_REG_INVALID &&
			 x86->addr_size == compiler->architecture->word_size;

	return is_simple ? number_of(compiler, operand->mem.base) : NO_REGISTER;
}

static bool find_move(const struct compiler *compiler, const cs_x86 *x86,
		      struct x86_instruction *instruction)
{
	const cs_x86_op *to = &x86->operands[0], *from = &x86->operands[1];
	unsigned target = full_register(compiler, to), source = full_register(compiler, from);

	if (base_of(compiler, x86, to) != NO_REGISTER)
		return set_effect(instruction, EFFECT_STORE, source, base_of(compiler, x86, to),
				  to->mem.disp);
	if (target != NO_REGISTER && source != NO_REGISTER)
		return set_effect(instruction, EFFECT_ADDRESS, target, source, 0);
	if (target != NO_REGISTER && base_of(compiler, x86, from) != NO_REGISTER)
		return set_effect(instruction, EFFECT_LOAD, target, base_of(compiler, x86, from),
				  from->mem.disp);
	if (to->type == X86_OP_REG && number_of(compiler, to->reg) == SP_X86_64_AX &&
	    from->type == X86_OP_IMM)
		set_effect(instruction, EFFECT_SET_AX, 0, 0, from->imm);
	return false;
}

/*
 * i386 code finds its own address by calling the next instruction. A call to an adjacent function
 * looks the same, but there a push or a subtraction from the sp follows.
 */
static bool is_pc_load(const struct compiler *compiler, const struct instruction *decoded,
		       const struct x86_instruction *instruction)
{
	size_t next = instruction->offset + instruction->length;
	const uint8_t *code = compiler->object->image + next;

	return compiler->machine == SP_UNWIND_I386 && !decoded->is_indirect &&
	       decoded->target == decoded->address + decoded->length &&
	       next + 2 <= compiler->object->image_size && (code[0] & 0xf8) != 0x50 &&
	       !((code[0] | 2) == 0x83 && code[1] == 0xec);
}

/* Returns true if the effect accounts for every register that the instruction writes. */
static bool find_effect(const struct compiler *compiler, const struct instruction *decoded,
			struct x86_instruction *instruction)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	const cs_x86 *x86 = &decoded->detail->detail->x86;
	const cs_x86_op *first = &x86->operands[0], *second = &x86->operands[1];
	unsigned id = decoded->detail->id;
	unsigned reg = x86->op_count ? full_register(compiler, first) : NO_REGISTER;
	bool is_word = x86->prefix[2] != X86_PREFIX_OPSIZE;

	switch (id) {
	case X86_INS_PUSH:
	case X86_INS_PUSHFD:
	case X86_INS_PUSHFQ:
		return is_word && set_effect(instruction, EFFECT_PUSH, reg, 0, 0);
	case X86_INS_POP:
	case X86_INS_POPFD:
	case X86_INS_POPFQ:
		return is_word && reg != architecture->sp &&
		       set_effect(instruction, EFFECT_POP, reg, 0, 0);
	case X86_INS_LEAVE:
		return set_effect(instruction, EFFECT_LEAVE, 0, 0, 0);
	case X86_INS_MOV:
		return find_move(compiler, x86, instruction);
	case X86_INS_LEA:
		return reg != NO_REGISTER && base_of(compiler, x86, second) != NO_REGISTER &&
		       set_effect(instruction, EFFECT_ADDRESS, reg, base_of(compiler, x86, second),
				  second->mem.disp);
	case X86_INS_ADD:
	case X86_INS_SUB:
		return reg != NO_REGISTER && second->type == X86_OP_IMM &&
		       set_effect(instruction, EFFECT_ADDRESS, reg, reg,
				  id == X86_INS_ADD ? second->imm : -second->imm);
	case X86_INS_AND:
		return reg == architecture->sp && second->type == X86_OP_IMM &&
		       set_effect(instruction, EFFECT_ALIGN_SP, reg, reg, 0);
	case X86_INS_CMP:
		if (reg == architecture->sp && full_register(compiler, second) != NO_REGISTER)
			set_effect(instruction, EFFECT_COMPARE_SP, reg,
				   full_register(compiler, second), 0);
		return true;
	case X86_INS_TEST:
	case X86_INS_BT:
		return true;
	case X86_INS_XOR:
		if (first->type == X86_OP_REG && second->type == X86_OP_REG &&
		    first->reg == second->reg &&
		    number_of(compiler, first->reg) == architecture->fp)
			instruction->effect = EFFECT_CLEAR_FP;
		return false;
	case X86_INS_INT:
	case X86_INS_SYSCALL:
		return (id == X86_INS_SYSCALL || first->imm == SYSTEM_CALL_VECTOR) &&
		       set_effect(instruction, EFFECT_SYSTEM_CALL, 0, 0, 0);
	case X86_INS_CALL:
		if (is_pc_load(compiler, decoded, instruction))
			set_effect(instruction, EFFECT_PUSH, NO_REGISTER, 0, 0);
		else if (first->type == X86_OP_MEM && first->mem.segment == X86_REG_GS &&
			 first->mem.disp == TCB_SYSINFO)
			set_effect(instruction, EFFECT_SYSTEM_CALL, 0, 0, 0);
		if (instruction->effect)
			instruction->flow = FLOW_NEXT;
		return true;
	default:
		return decoded->is_nop || decoded->flow != FLOW_NEXT;
	}
}

/* Capstone's lists have omissions, so a first operand counts as written unless it is only read. */
static unsigned written_registers(const struct compiler *compiler,
				  const struct disassembler *disassembler, const cs_insn *detail)
{
	const cs_x86 *x86 = &detail->detail->x86;
	uint8_t read_count, written_count;
	cs_regs read, written;
	unsigned mask = 0;

	if (cs_regs_access(disassembler_handle(disassembler), detail, read, &read_count, written,
			   &written_count) != CS_ERR_OK)
		return ~0U;
	for (unsigned i = 0; i < written_count; i++)
		mask |= 1U << number_of(compiler, written[i]);
	if (x86->op_count > 1 && x86->operands[0].type == X86_OP_REG)
		mask |= 1U << number_of(compiler, x86->operands[0].reg);
	if (detail->id == X86_INS_ENTER || detail->id == X86_INS_PUSH || detail->id == X86_INS_POP)
		mask |= 1U << compiler->architecture->sp;
	return mask;
}

void x86_find_effect(const struct compiler *compiler, const struct disassembler *disassembler,
		     const struct instruction *decoded, struct x86_instruction *instruction)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	unsigned caller_saved = ~(callee_saved_mask(architecture) | 1U << architecture->sp);

	/*
	 * What Capstone does not know is a vector or control-flow protection instruction. If it
	 * writes a callee-saved register, then that has been saved, and the rule is unaffected.
	 */
	if (!decoded->detail)
		instruction->written = decoded->is_nop ? 0 : caller_saved;
	else if (!find_effect(compiler, decoded, instruction))
		instruction->written = written_registers(compiler, disassembler, decoded->detail);
	if (instruction->flow == FLOW_CALL || instruction->effect == EFFECT_SYSTEM_CALL)
		instruction->written = caller_saved;
}
