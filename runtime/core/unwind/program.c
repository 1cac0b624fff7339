// SPDX-License-Identifier: GPL-2.0-or-later
/* Interprets rule programs, which describe signal frames, realigned stacks, PLTs and the like. */
#include "step.h"

#define MAX_STEPS 256 /* for a whole program */
/* A load may take a page fault, so these are counted over the whole walk. */
#define LOADS_PER_FRAME 2
#define SPARE_LOADS 64

struct machine {
	struct sp_unwind_walk *walk;
	sp_u32 word_size;
	sp_u32 steps;
	sp_u32 height; /* of the stack in walk->operands */
	sp_u64 cfa;
};

static sp_long as_signed(const struct machine *machine, sp_u64 value)
{
	return machine->word_size == 4 ? (int)value : (sp_long)value;
}

static enum sp_unwind_end push(struct machine *machine, sp_u64 value)
{
	if (machine->height == SP_UNWIND_STACK_SIZE)
		return SP_UNWIND_BAD_FRAME;
	machine->walk->operands[machine->height++] = sp_unwind_wrap(value, machine->word_size);
	return SP_UNWIND_CONTINUES;
}

static sp_u64 pop(struct machine *machine)
{
	return machine->walk->operands[--machine->height];
}

static sp_u32 operands_needed(const struct sp_unwind_operation *operation)
{
	switch (operation->code) {
	case SP_OP_CONSTANT:
	case SP_OP_REGISTER:
	case SP_OP_CFA:
	case SP_OP_JUMP:
		return 0;
	case SP_OP_PICK:
		return (sp_u8)operation->operand + 1;
	case SP_OP_SWAP:
		return 2;
	case SP_OP_ROTATE:
		return 3;
	default:
		return operation->code >= SP_OP_ADD ? 2 : 1;
	}
}

static bool compare(sp_u32 code, sp_long left, sp_long right)
{
	switch (code) {
	case SP_OP_EQUAL:
		return left == right;
	case SP_OP_NOT_EQUAL:
		return left != right;
	case SP_OP_LESS:
		return left < right;
	case SP_OP_LESS_OR_EQUAL:
		return left <= right;
	case SP_OP_GREATER:
		return left > right;
	default:
		return left >= right;
	}
}

static sp_u64 combine(const struct machine *machine, sp_u32 code, sp_u64 left, sp_u64 right)
{
	sp_long signed_left = as_signed(machine, left), signed_right = as_signed(machine, right);

	switch (code) {
	case SP_OP_ADD:
		return left + right;
	case SP_OP_SUBTRACT:
		return left - right;
	case SP_OP_MULTIPLY:
		return left * right;
	case SP_OP_DIVIDE:
		return signed_right == -1 ? -left : (sp_u64)(signed_left / signed_right);
	case SP_OP_MODULO:
		return left % right;
	case SP_OP_AND:
		return left & right;
	case SP_OP_OR:
		return left | right;
	case SP_OP_XOR:
		return left ^ right;
	case SP_OP_SHIFT_LEFT:
		return right < 64 ? left << right : 0;
	case SP_OP_SHIFT_RIGHT:
		return right < 64 ? left >> right : 0;
	case SP_OP_SHIFT_RIGHT_SIGNED:
		return signed_left >> (right < 64 ? right : 63);
	default:
		return compare(code, signed_left, signed_right);
	}
}

static enum sp_unwind_end run_binary(struct machine *machine, sp_u32 code)
{
	sp_u64 right = pop(machine), left = pop(machine);

	if (!right && (code == SP_OP_DIVIDE || code == SP_OP_MODULO))
		return SP_UNWIND_BAD_FRAME;
	return push(machine, combine(machine, code, left, right));
}

static enum sp_unwind_end run_load(struct machine *machine, sp_u32 size)
{
	sp_u64 address = pop(machine), value = 0;

	if (++machine->walk->loads > SPARE_LOADS + LOADS_PER_FRAME * machine->walk->depth)
		return SP_UNWIND_BAD_FRAME;
	if (size == machine->word_size ? sp_unwind_read_word(machine->walk, address, size, &value)
				       : !sp_unwind_host_read(machine->walk, &value, address, size))
		return SP_UNWIND_UNREADABLE;
	return push(machine, value);
}

/* Rotates the top `count` entries: the top one becomes the lowest of them. */
static void sink(struct machine *machine, sp_u32 count)
{
	sp_u64 *entry = &machine->walk->operands[machine->height - 1], top = *entry;

	for (; --count; entry--)
		entry[0] = entry[-1];
	*entry = top;
}

static enum sp_unwind_end run_operation(struct machine *machine,
					const struct sp_unwind_operation *operation, sp_u32 *next)
{
	sp_u32 needed = operands_needed(operation);
	enum sp_unwind_end end;
	sp_u64 value;

	if (machine->height < needed || ++machine->steps > MAX_STEPS)
		return SP_UNWIND_BAD_FRAME;
	switch (operation->code) {
	case SP_OP_CONSTANT:
		return push(machine, operation->operand);
	case SP_OP_REGISTER:
		end = sp_unwind_register(machine->walk, operation->reg, &value);
		return end ? end : push(machine, value + operation->operand);
	case SP_OP_CFA:
		return push(machine, machine->cfa + operation->operand);
	case SP_OP_PICK:
		return push(machine, machine->walk->operands[machine->height - needed]);
	case SP_OP_DROP:
		pop(machine);
		return SP_UNWIND_CONTINUES;
	case SP_OP_SWAP:
	case SP_OP_ROTATE:
		sink(machine, needed);
		return SP_UNWIND_CONTINUES;
	case SP_OP_JUMP:
	case SP_OP_JUMP_IF:
		if (operation->code == SP_OP_JUMP || pop(machine))
			*next = operation->operand;
		return SP_UNWIND_CONTINUES;
	case SP_OP_LOAD:
		return run_load(machine, operation->operand);
	case SP_OP_ABSOLUTE:
		value = pop(machine);
		return push(machine, as_signed(machine, value) < 0 ? -value : value);
	case SP_OP_NEGATE:
		return push(machine, -pop(machine));
	case SP_OP_NOT:
		return push(machine, ~pop(machine));
	default:
		return run_binary(machine, operation->code);
	}
}

static enum sp_unwind_end evaluate(struct machine *machine,
				   const struct sp_unwind_operation *clause, sp_u64 *value)
{
	machine->height = 0;
	for (sp_u32 next = 0; next < (sp_u32)clause->operand;) {
		const struct sp_unwind_operation *operation = &clause[++next];
		enum sp_unwind_end end = run_operation(machine, operation, &next);

		if (end)
			return end;
	}
	if (!machine->height)
		return SP_UNWIND_BAD_FRAME;
	*value = pop(machine);
	return SP_UNWIND_CONTINUES;
}

/* Every clause reads the callee's registers, so the results are committed only at the end. */
static void run_clauses(struct machine *machine, const struct sp_unwind_operation *clause)
{
	struct sp_unwind_walk *walk = machine->walk;
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 changed = 1ULL << architecture->sp, in_memory = 0, unknown = 0;

	walk->caller_registers[architecture->sp] = machine->cfa;
	for (; clause->code != SP_OP_END; clause += clause->operand + 1) {
		sp_u64 bit = 1ULL << clause->reg;

		changed |= bit;
		if (evaluate(machine, clause, &walk->caller_registers[clause->reg]))
			unknown |= bit;
		else if (clause->code == SP_OP_CLAUSE_SAVED_AT)
			in_memory |= bit;
	}
	/* An unchanged pc would repeat this frame forever. */
	unknown |= ~changed & 1ULL << architecture->pc;
	walk->unknown = (walk->unknown & ~changed) | unknown;
	walk->in_memory = (walk->in_memory & ~changed) | in_memory;
	for (; changed; changed &= changed - 1)
		walk->registers[__builtin_ctzll(changed)] =
			walk->caller_registers[__builtin_ctzll(changed)];
}

static enum sp_unwind_end load_register(struct sp_unwind_walk *walk, sp_u32 number)
{
	enum sp_unwind_end end = sp_unwind_register(walk, number, &walk->registers[number]);

	walk->in_memory &= ~(1ULL << number);
	return end;
}

enum sp_unwind_end sp_unwind_run_program(struct sp_unwind_walk *walk,
					 const struct sp_unwind_operation *program)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	struct machine machine = { .walk = walk, .word_size = architecture->word_size };
	sp_u64 *sp = &walk->registers[architecture->sp], callee_sp = *sp;
	enum sp_unwind_end end;

	sp_unwind_apply_log(walk);
	end = evaluate(&machine, program, &machine.cfa);
	if (end)
		return end;
	run_clauses(&machine, program + program->operand + 1);
	end = load_register(walk, architecture->sp);
	if (end)
		return end;
	/* A program marks the outermost frame by computing a pc of 0. */
	if (!((walk->in_memory | walk->unknown) & 1ULL << architecture->pc) &&
	    !walk->registers[architecture->pc] && !(walk->flags & SP_FRAME_EXACT))
		return SP_UNWIND_COMPLETE;
	if (*sp <= callee_sp && ++walk->descents > SP_UNWIND_MAX_DESCENTS)
		return SP_UNWIND_BAD_FRAME;
	return load_register(walk, architecture->pc);
}
