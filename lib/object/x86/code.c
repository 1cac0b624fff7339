// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decodes the gaps in a linear sweep, and links calls and jumps to their targets. Data among the
 * code decodes to nonsense, which gets no rules unless a function's control flow reaches it.
 */
#include "lib/object/x86/code.h"

/* Limits the time and the memory that one object can take. */
#define MAX_INSTRUCTIONS (8 << 20)

#define INT3 0xcc
#define ENDBR_PREFIX 0xf3
/* How many instructions may lie between the landmarks of a clone() wrapper. */
#define CLONE_NUMBER_TO_CALL 24
#define CLONE_CALL_TO_THREAD 6

#define NR_CLONE3 435

static const struct {
	int clone;
	int noreturn[4]; /* exit, exit_group, rt_sigreturn and sigreturn */
} system_calls[SP_UNWIND_MACHINES] = {
	[SP_UNWIND_X86_64] = { 56, { 60, 231, 15, 15 } },
	[SP_UNWIND_I386] = { 120, { 1, 252, 173, 119 } },
};

/* The instruction with index `source` loads the address of the code at `offset`. */
struct taken_address {
	uint64_t offset;
	size_t source;
};

struct sweep {
	struct compiler *compiler;
	const struct uncovered_code *uncovered;
	struct disassembler *disassembler;
	plt_pieces stubs; /* sorted by `entry` */
	noreturn_slots noreturn;
	VECTOR(struct taken_address) taken;
	x86_code code;
};

uint32_t x86_instruction_at(const x86_code *code, uint64_t offset)
{
	size_t count = array_count_up_to(code, offset, offset);

	return count && code->items[count - 1].offset == offset ? count - 1 : NO_TARGET;
}

uint32_t x86_skip_padding(const x86_code *code, uint32_t index)
{
	while (code->items[index].has_next)
		if (!code->items[++index].is_padding || code->items[index].is_function)
			return index;
	return NO_TARGET;
}

static enum destination destination_of_slot(const struct sweep *sweep, uint64_t slot)
{
	size_t count = array_count_up_to(&sweep->noreturn, address, slot);

	return count && sweep->noreturn.items[count - 1].address == slot ? DESTINATION_NORETURN
									 : DESTINATION_FUNCTION;
}

static enum destination destination_of(struct sweep *sweep, uint64_t address, uint64_t offset)
{
	size_t count = array_count_up_to(&sweep->stubs, entry, address);

	if (count && sweep->stubs.items[count - 1].entry == address)
		return destination_of_slot(sweep, sweep->stubs.items[count - 1].got_slot);

	const struct row *row = rows_find(sweep->uncovered->known, offset);

	return row && row->rule == rule_of_frame_size(sweep->compiler, 0) ? DESTINATION_FUNCTION
									  : DESTINATION_UNKNOWN;
}

/* The address of an instruction's last operand, if that is relative to the pc; else 0. */
static uint64_t pc_relative_address(const struct instruction *decoded)
{
	const cs_x86 *x86 = decoded->detail ? &decoded->detail->detail->x86 : NULL;
	const cs_x86_op *last = x86 && x86->op_count ? &x86->operands[x86->op_count - 1] : NULL;

	return last && last->type == X86_OP_MEM && last->mem.base == X86_REG_RIP
		       ? decoded->address + decoded->length + last->mem.disp
		       : 0;
}

/* Until link_targets() runs, `target` is a file offset. */
static void note_references(struct sweep *sweep, const struct instruction *decoded,
			    struct x86_instruction *instruction)
{
	const struct object *object = sweep->compiler->object;
	bool transfers = instruction->flow == FLOW_CALL || instruction->flow == FLOW_JUMP;
	uint64_t operand = pc_relative_address(decoded), offset;

	if (transfers && !decoded->is_indirect &&
	    object_address_to_offset(object, decoded->target, &offset) && offset < NO_TARGET) {
		instruction->target = offset;
		instruction->destination = destination_of(sweep, decoded->target, offset);
	} else if (transfers && operand) {
		instruction->destination = destination_of_slot(sweep, operand);
	} else if (operand && decoded->detail->id == X86_INS_LEA &&
		   object_address_to_offset(object, operand, &offset)) {
		array_push(&sweep->taken, { offset, sweep->code.count });
	}
}

/* GCC probes a large frame in a loop that ends with "cmp %r11, %rsp; jne". */
static void find_probe_loop_exit(const struct x86_instruction *previous,
				 const struct instruction *decoded,
				 struct x86_instruction *instruction)
{
	if (previous->effect == EFFECT_COMPARE_SP && decoded->detail &&
	    decoded->detail->id == X86_INS_JNE) {
		instruction->effect = EFFECT_ADDRESS;
		instruction->reg = previous->reg;
		instruction->base = previous->base;
	}
}

/* Assemblers pad i386 code with instructions such as "lea 0(%esi), %esi". */
static bool is_padding(const struct instruction *decoded, const struct x86_instruction *instruction,
		       uint8_t first_byte)
{
	return first_byte == INT3 || (decoded->is_nop && first_byte != ENDBR_PREFIX) ||
	       (instruction->effect == EFFECT_ADDRESS && instruction->flow == FLOW_NEXT &&
		instruction->reg == instruction->base && !instruction->operand);
}

/* `previous` is NULL at the start of a gap. No instruction extends past `limit`. */
static struct x86_instruction decode_one(struct sweep *sweep,
					 const struct x86_instruction *previous, uint64_t offset,
					 uint64_t limit, uint64_t address)
{
	const uint8_t *bytes = sweep->compiler->object->image + offset;
	struct x86_instruction instruction = { offset, NO_TARGET, NO_TARGET, .length = 1,
					       .flow = FLOW_OTHER };
	struct instruction decoded;

	/* Linkers pad with zeros, and an odd number of those would swallow the next instruction. */
	if (!*bytes && (!previous || previous->is_padding || previous->flow == FLOW_RETURN ||
			previous->flow == FLOW_TRAP ||
			(previous->flow == FLOW_JUMP && !previous->is_conditional))) {
		instruction.is_padding = true;
		return instruction;
	}
	if (!disassemble(sweep->disassembler, bytes, limit - offset, address, &decoded))
		return instruction;
	instruction.length = decoded.length;
	instruction.flow = decoded.flow;
	instruction.popped = decoded.popped;
	instruction.is_conditional = decoded.is_conditional;
	instruction.is_indirect = decoded.is_indirect;
	x86_find_effect(sweep->compiler, sweep->disassembler, &decoded, &instruction);
	note_references(sweep, &decoded, &instruction);
	if (previous)
		find_probe_loop_exit(previous, &decoded, &instruction);
	instruction.is_padding = is_padding(&decoded, &instruction, *bytes);
	return instruction;
}

static void decode_gap(struct sweep *sweep, const struct row *gap)
{
	const boundary_list *boundaries = &sweep->uncovered->boundaries;
	size_t next = gap->start ? array_count_up_to(boundaries, offset, gap->start - 1) : 0;
	x86_code *code = &sweep->code;
	uint64_t address;

	if (!object_offset_to_address(sweep->compiler->object, gap->start, &address))
		return;
	for (uint64_t offset = gap->start; offset < gap->end && code->count < MAX_INSTRUCTIONS;) {
		struct x86_instruction *previous =
			offset > gap->start ? &code->items[code->count - 1] : NULL;
		bool is_function = false;
		uint64_t limit = gap->end;

		for (; next < boundaries->count && boundaries->items[next].offset <= offset; next++)
			is_function |= boundaries->items[next].is_function;
		if (next < boundaries->count && boundaries->items[next].offset < limit)
			limit = boundaries->items[next].offset;

		struct x86_instruction instruction =
			decode_one(sweep, previous, offset, limit, address + (offset - gap->start));

		instruction.is_function = is_function;
		if (previous)
			previous->has_next = true;
		array_push(code, instruction);
		offset += instruction.length;
	}
}

static void link_targets(x86_code *code)
{
	vector_each(instruction, code) {
		if (instruction->target != NO_TARGET)
			instruction->target = x86_instruction_at(code, instruction->target);
		if (instruction->target != NO_TARGET && instruction->flow == FLOW_CALL)
			code->items[instruction->target].is_function = true;
	}
}

static void mark_labels(struct sweep *sweep)
{
	x86_code *code = &sweep->code;
	uint32_t *functions = must_alloc((code->count + 1) * sizeof(*functions)), count = 0;

	for (size_t i = 0; i < code->count; i++)
		functions[i] = count += code->items[i].is_function;
	for (size_t i = 0; i < code->count; i++) {
		uint32_t target = code->items[i].target;

		if (target != NO_TARGET && code->items[i].flow == FLOW_JUMP) {
			code->items[target].is_label = true;
			code->items[target].is_remote_label |= functions[target] != functions[i];
		}
	}
	vector_each(taken, &sweep->taken) {
		uint32_t index = x86_instruction_at(code, taken->offset);

		if (index != NO_TARGET) {
			code->items[index].is_remote_label = true;
			code->items[index].taken_by = taken->source;
		}
	}
	free(functions);
}

/* The last of the `distance` instructions before `index` that has the effect, or NO_TARGET. */
static uint32_t look_back(const x86_code *code, uint32_t index, unsigned distance,
			  enum effect effect)
{
	while (index != NO_TARGET && index-- && distance-- && code->items[index].has_next)
		if (code->items[index].effect == effect)
			return index;
	return NO_TARGET;
}

/* The number of the system call that an instruction makes, or -1. */
static int system_call_number(const x86_code *code, uint32_t index, unsigned max_distance)
{
	uint32_t setter = look_back(code, index, max_distance, EFFECT_SET_AX);

	return setter != NO_TARGET ? code->items[setter].operand : -1;
}

/*
 * A new thread returns from clone() on another stack, which no instruction shows. But its first act
 * is to clear the frame pointer, as the ABI asks of the outermost frame, or in Go to set the sp.
 */
static void mark_thread_start(const struct compiler *compiler, x86_code *code, uint32_t index)
{
	const struct sp_unwind_architecture *architecture = compiler->architecture;
	struct x86_instruction *instruction = &code->items[index];
	bool sets_sp =
		instruction->effect == EFFECT_ADDRESS && instruction->reg == architecture->sp &&
		instruction->base != architecture->sp && instruction->base != architecture->fp;

	if (instruction->effect != EFFECT_CLEAR_FP && !sets_sp)
		return;

	uint32_t call = look_back(code, index, CLONE_CALL_TO_THREAD, EFFECT_SYSTEM_CALL);
	int number = system_call_number(code, call, CLONE_NUMBER_TO_CALL);

	if (number != system_calls[compiler->machine].clone && number != NR_CLONE3)
		return;
	instruction->effect = EFFECT_START_THREAD;
	while (++call < index)
		code->items[call].follows_clone = true;
}

static void mark_noreturn_system_call(const struct compiler *compiler, x86_code *code,
				      uint32_t index)
{
	struct x86_instruction *instruction = &code->items[index];
	int number = instruction->effect == EFFECT_SYSTEM_CALL && !instruction->is_label
			     ? system_call_number(code, index, 1)
			     : -1;

	for (size_t i = 0; i < COUNT_OF(system_calls->noreturn); i++)
		if (number == system_calls[compiler->machine].noreturn[i])
			instruction->flow = FLOW_TRAP;
}

static int compare_stubs(const void *left, const void *right)
{
	const struct plt_piece *a = left, *b = right;

	return three_way(a->entry, b->entry);
}

x86_code x86_decode(struct compiler *compiler, const struct uncovered_code *uncovered)
{
	AUTO_DISASSEMBLER struct disassembler *disassembler = disassembler_open(compiler->machine);
	struct sweep sweep = {
		.compiler = compiler,
		.uncovered = uncovered,
		.disassembler = disassembler,
		.stubs = decode_plt(compiler->object),
		.noreturn = x86_noreturn_imports(compiler->object),
	};

	array_sort(&sweep.stubs, compare_stubs);
	vector_each(gap, &uncovered->gaps)
		decode_gap(&sweep, gap);
	link_targets(&sweep.code);
	mark_labels(&sweep);
	for (uint32_t i = 0; i < sweep.code.count; i++) {
		mark_thread_start(compiler, &sweep.code, i);
		mark_noreturn_system_call(compiler, &sweep.code, i);
	}
	x86_find_returns(&sweep.code);
	free(sweep.stubs.items);
	free(sweep.noreturn.items);
	free(sweep.taken.items);
	return sweep.code;
}
