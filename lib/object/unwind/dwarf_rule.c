// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts one row of CFI from libdw into a rule: slots where they suffice, else a program. */
#include "lib/object/unwind/compiler.h"

#include <dwarf.h>
#include <limits.h>

/* No operations at all mean that the register is unchanged, or undefined. */
struct location {
	Dwarf_Op storage[3];
	Dwarf_Op *operations;
	size_t count;
};

struct frame {
	struct location cfa, registers[SP_UNWIND_REGISTERS];
	bool is_signal;
};

static bool fits_int(Dwarf_Word number)
{
	return (int64_t)number == (int)number;
}

/* Whether it is the CFA plus a constant, followed by `tail` more operations. */
static bool is_cfa_plus(const struct location *location, size_t tail, int *offset)
{
	const Dwarf_Op *operations = location->operations;
	size_t count = location->count - tail;

	*offset = 0;
	if (!count || count > 2 || operations[0].atom != DW_OP_call_frame_cfa)
		return false;
	if (count == 1)
		return true;
	*offset = (int)operations[1].number;
	return operations[1].atom == DW_OP_plus_uconst && fits_int(operations[1].number);
}

static bool is_value(const struct location *location)
{
	return location->count &&
	       location->operations[location->count - 1].atom == DW_OP_stack_value;
}

/* The caller's sp is the CFA unless a rule says otherwise. */
static bool is_default(const struct compiler *compiler, const struct frame *frame, unsigned number)
{
	const struct location *location = &frame->registers[number];
	int offset;

	/* The link register shares the pc's rule, and is live only in an interrupted caller. */
	if (number && number == compiler->architecture->link && !frame->is_signal)
		return true;
	return !location->count || (number == compiler->architecture->sp && is_value(location) &&
				    is_cfa_plus(location, 1, &offset) && !offset);
}

static bool fill_slots(const struct compiler *compiler, const struct frame *frame,
		       struct sp_unwind_rule *rule)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	const Dwarf_Op *cfa = frame->cfa.operations;
	int word_size = architecture->word_size, offset;

	if (frame->cfa.count != 1 || cfa->atom != DW_OP_bregx || !fits_int(cfa->number2) ||
	    (cfa->number != architecture->sp && cfa->number != architecture->fp))
		return false;
	rule->kind = cfa->number == architecture->sp ? SP_RULE_FROM_SP : SP_RULE_FROM_FP;
	rule->offset = (int)cfa->number2;
	for (unsigned number = 0; number < architecture->register_count; number++) {
		if (is_default(compiler, frame, number))
			continue;

		signed char *slot = rule_slot(architecture, rule, number);

		if (!slot || !is_cfa_plus(&frame->registers[number], 0, &offset) || !offset ||
		    offset % word_size || abs(offset / word_size) > SCHAR_MAX)
			return false;
		*slot = (signed char)(offset / word_size);
	}
	return true;
}

/* DWARF's operations that take no operand. */
static const uint8_t plain_opcodes[UINT8_MAX + 1] = {
	[DW_OP_call_frame_cfa] = SP_OP_CFA,
	[DW_OP_dup] = SP_OP_PICK,
	[DW_OP_drop] = SP_OP_DROP,
	[DW_OP_swap] = SP_OP_SWAP,
	[DW_OP_rot] = SP_OP_ROTATE,
	[DW_OP_abs] = SP_OP_ABSOLUTE,
	[DW_OP_neg] = SP_OP_NEGATE,
	[DW_OP_not] = SP_OP_NOT,
	[DW_OP_plus] = SP_OP_ADD,
	[DW_OP_minus] = SP_OP_SUBTRACT,
	[DW_OP_mul] = SP_OP_MULTIPLY,
	[DW_OP_div] = SP_OP_DIVIDE,
	[DW_OP_mod] = SP_OP_MODULO,
	[DW_OP_and] = SP_OP_AND,
	[DW_OP_or] = SP_OP_OR,
	[DW_OP_xor] = SP_OP_XOR,
	[DW_OP_shl] = SP_OP_SHIFT_LEFT,
	[DW_OP_shr] = SP_OP_SHIFT_RIGHT,
	[DW_OP_shra] = SP_OP_SHIFT_RIGHT_SIGNED,
	[DW_OP_eq] = SP_OP_EQUAL,
	[DW_OP_ne] = SP_OP_NOT_EQUAL,
	[DW_OP_lt] = SP_OP_LESS,
	[DW_OP_le] = SP_OP_LESS_OR_EQUAL,
	[DW_OP_gt] = SP_OP_GREATER,
	[DW_OP_ge] = SP_OP_GREATER_OR_EQUAL,
};

static void add_constant(struct rule_program *program, Dwarf_Word number)
{
	int low = (int)number;

	if (!fits_int(number)) {
		program_add(program, SP_OP_CONSTANT, 0, (int)((number - low) >> 32));
		program_add(program, SP_OP_CONSTANT, 0, 32);
		program_add(program, SP_OP_SHIFT_LEFT, 0, 0);
	}
	program_add(program, SP_OP_CONSTANT, 0, low);
	if (!fits_int(number))
		program_add(program, SP_OP_ADD, 0, 0);
}

static bool add_register(const struct compiler *compiler, struct rule_program *program,
			 Dwarf_Word number, Dwarf_Word offset)
{
	program_add(program, SP_OP_REGISTER, number, (int)offset);
	return number < compiler->architecture->register_count && fits_int(offset);
}

/* A jump's operand is an offset in the DWARF expression until resolve_jumps() runs. */
static bool add_operation(const struct compiler *compiler, struct rule_program *program,
			  const Dwarf_Op *operation)
{
	unsigned atom = operation->atom, word_size = compiler->architecture->word_size;
	Dwarf_Word number = operation->number;

	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return add_register(compiler, program, atom - DW_OP_breg0, number);
	if (atom == DW_OP_bregx || atom == DW_OP_regx)
		return add_register(compiler, program, number,
				    atom == DW_OP_bregx ? operation->number2 : 0);
	if (plain_opcodes[atom]) {
		program_add(program, plain_opcodes[atom], 0, 0);
	} else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
		add_constant(program, atom - DW_OP_lit0);
	} else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
		add_constant(program, number);
	} else if (atom == DW_OP_plus_uconst) {
		add_constant(program, number);
		program_add(program, SP_OP_ADD, 0, 0);
	} else if (atom == DW_OP_over || atom == DW_OP_pick) {
		program_add(program, SP_OP_PICK, 0, atom == DW_OP_over ? 1 : (uint8_t)number);
	} else if (atom == DW_OP_deref || (atom == DW_OP_deref_size && number - 1 < word_size)) {
		program_add(program, SP_OP_LOAD, 0,
			    (int)(atom == DW_OP_deref ? word_size : number));
	} else if (atom == DW_OP_skip || atom == DW_OP_bra) {
		program_add(program, atom == DW_OP_skip ? SP_OP_JUMP : SP_OP_JUMP_IF, 0,
			    (int)(operation->offset + 3 + (int16_t)number));
	} else {
		return atom == DW_OP_nop;
	}
	return true;
}

/* starts[N] is the first operation of the clause that came from DWARF's operation N. */
static void resolve_jumps(struct rule_program *program, const Dwarf_Op *operations, size_t count,
			  const int *starts)
{
	for (size_t at = program->clause + 1; at < program->length; at++) {
		struct sp_unwind_operation *jump = &program->operations[at];
		size_t target = 0;

		if (jump->code != SP_OP_JUMP && jump->code != SP_OP_JUMP_IF)
			continue;
		while (target < count && operations[target].offset != (Dwarf_Word)jump->operand)
			target++;
		jump->operand = starts[target];
	}
}

static bool add_expression(const struct compiler *compiler, struct rule_program *program,
			   const struct location *location)
{
	size_t count = location->count - is_value(location), first = program->length;
	int starts[MAX_PROGRAM_LENGTH + 1], offset;

	if (is_cfa_plus(location, is_value(location), &offset)) {
		program_add(program, SP_OP_CFA, 0, offset);
		return true;
	}
	if (count > MAX_PROGRAM_LENGTH)
		return false;
	for (size_t i = 0; i < count; i++) {
		starts[i] = (int)(program->length - first);
		if (!add_operation(compiler, program, &location->operations[i]))
			return false;
	}
	starts[count] = (int)(program->length - first);
	if (program->length > MAX_PROGRAM_LENGTH)
		return false;
	resolve_jumps(program, location->operations, count, starts);
	return true;
}

static uint32_t compile_program(struct compiler *compiler, const struct frame *frame)
{
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	if (!add_expression(compiler, &program, &frame->cfa))
		return rule_of_kind(compiler, SP_RULE_UNUSABLE);
	for (unsigned number = 0; number < compiler->architecture->register_count; number++) {
		const struct location *location = &frame->registers[number];
		size_t start = program.length;

		if (is_default(compiler, frame, number))
			continue;

		bool by_value = is_value(location) || location->operations[0].atom == DW_OP_regx;

		program_begin_clause(&program,
				     by_value ? SP_OP_CLAUSE_VALUE : SP_OP_CLAUSE_SAVED_AT, number);
		/* An empty clause makes the register unknown, which callers rarely notice. */
		if (!add_expression(compiler, &program, location)) {
			program.length = start;
			program_begin_clause(&program, SP_OP_CLAUSE_VALUE, number);
		}
	}
	return rule_of_program(compiler, frame->is_signal ? SP_RULE_SIGNAL : SP_RULE_PROGRAM,
			       &program);
}

static bool read_frame(const struct sp_unwind_architecture *architecture, Dwarf_Frame *source,
		       struct frame *frame)
{
	int return_column = dwarf_frame_info(source, NULL, NULL, &frame->is_signal);

	if (return_column < 0)
		return false;
	for (int number = 0; number < architecture->register_count; number++) {
		struct location *location = &frame->registers[number];

		if (dwarf_frame_register(
			    source, number == architecture->pc ? return_column : number,
			    location->storage, &location->operations, &location->count))
			return false;
	}

	struct location *caller = &frame->registers[architecture->pc];

	if (architecture->link && !caller->count && !caller->operations)
		*caller = (struct location){ { { .atom = DW_OP_regx, .number = return_column } },
					     caller->storage,
					     1 };
	return !dwarf_frame_cfa(source, &frame->cfa.operations, &frame->cfa.count) &&
	       frame->cfa.count;
}

uint32_t rule_of_frame(struct compiler *compiler, Dwarf_Frame *source)
{
	struct sp_unwind_rule rule = { 0 };
	struct frame frame;
	const struct location *caller = &frame.registers[compiler->architecture->pc];

	if (!read_frame(compiler->architecture, source, &frame))
		return rule_of_kind(compiler, SP_RULE_UNUSABLE);
	/* libdw tells an undefined register from an unchanged one by this pointer. */
	if (!caller->count)
		return rule_of_kind(compiler,
				    caller->operations ? SP_RULE_OUTERMOST : SP_RULE_UNUSABLE);
	if (!frame.is_signal && fill_slots(compiler, &frame, &rule))
		return rule_number(compiler, &rule);
	return compile_program(compiler, &frame);
}
