// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Go runs its runtime, and C code, on a system stack that each thread (an "m") has. The functions
 * that switch to it record where the goroutine (a "g") left off. These rules read that record, by
 * way of r14, in which Go code keeps the current g.
 */
#include "lib/object/x86/go_stacks.h"

#include <string.h>

#include "lib/disasm/disasm.h"
#include "lib/object/go.h"

/* Offsets in the runtime's structures. That of m.curg varies, and is read from the code. */
#define G_STACK_LO 0
#define G_STACK_HI 8
#define G_M 48
#define G_SCHED_SP 56
#define G_SCHED_PC 64
#define M_G0 0
/* Where asmcgocall() of Go 1.20 and earlier keeps these, above the sp. */
#define CGO_SAVED_DEPTH 40
#define CGO_SAVED_G 48

#define G_REGISTER SP_X86_64_R14
/* Replaces g above schedule(), which has left for good the goroutine that called it. */
#define IN_SCHEDULER (-4093)

struct go_switches {
	struct compiler *compiler;
	struct disassembler *disassembler;
	int curg_offset; /* 0 if it is unknown */
};

static void emit(struct rule_program *program, enum sp_unwind_opcode code, int operand)
{
	program_add(program, code, 0, operand);
}

/* Pushes a field of the structure whose address is `depth` entries below the top. */
static void emit_field(struct rule_program *program, int depth, int offset)
{
	emit(program, SP_OP_PICK, depth);
	emit(program, SP_OP_CONSTANT, offset);
	emit(program, SP_OP_ADD, 0);
	emit(program, SP_OP_LOAD, 8);
}

/* Pops a condition. If it is false, the division by zero fails the rule. */
static void emit_assertion(struct rule_program *program)
{
	emit(program, SP_OP_DIVIDE, 0);
}

/* Returns the jump, for land_jump(). */
static size_t emit_jump(struct rule_program *program, enum sp_unwind_opcode code)
{
	emit(program, code, 0);
	return program->length - 1;
}

static void land_jump(struct rule_program *program, size_t jump)
{
	program->operations[jump].operand = program->operations[program->clause].operand;
}

/* Ends the clause with the value 0 if the top entry is 0. Returns a jump to land at its end. */
static size_t emit_return_if_zero(struct rule_program *program)
{
	emit(program, SP_OP_PICK, 0);
	emit(program, SP_OP_CONSTANT, 0);
	emit(program, SP_OP_EQUAL, 0);
	return emit_jump(program, SP_OP_JUMP_IF);
}

/* Sets the CFA, which serves as a variable, to the thread's goroutine, or to 0 if it has none. */
static void emit_goroutine_clause(struct rule_program *program, int curg_offset)
{
	size_t exits[3];

	program_begin_clause(program, SP_OP_CLAUSE_CFA, 0);
	program_add(program, SP_OP_REGISTER, G_REGISTER, -IN_SCHEDULER);
	exits[0] = emit_return_if_zero(program);
	program_add(program, SP_OP_REGISTER, G_REGISTER, 0);
	emit_field(program, 0, G_M);
	/* Assembly code may use r14 for something else, so check that m->g0->m is m. */
	emit_field(program, 0, M_G0);
	emit_field(program, 0, G_M);
	emit(program, SP_OP_PICK, 2);
	emit(program, SP_OP_EQUAL, 0);
	emit_assertion(program);
	emit_field(program, 1, curg_offset);
	exits[1] = emit_return_if_zero(program);
	/* A goroutine that exits is detached from the thread before the thread is from it. */
	emit_field(program, 0, G_M);
	exits[2] = emit_return_if_zero(program);
	emit(program, SP_OP_PICK, 3);
	emit(program, SP_OP_EQUAL, 0);
	emit_assertion(program);
	for (size_t i = 0; i < COUNT_OF(exits); i++)
		land_jump(program, exits[i]);
}

/* With the goroutine on top, pushes whether a register points into its stack. */
static void emit_is_on_stack(struct rule_program *program, unsigned reg)
{
	emit_field(program, 0, G_STACK_LO);
	program_add(program, SP_OP_REGISTER, reg, 0);
	emit(program, SP_OP_LESS_OR_EQUAL, 0);
	emit_field(program, 1, G_STACK_HI);
	program_add(program, SP_OP_REGISTER, reg, 0);
	emit(program, SP_OP_GREATER, 0);
	emit(program, SP_OP_AND, 0);
}

/* A clause for the caller's sp or pc: `field` of the goroutine once the stack has been switched. */
static void emit_resume_clause(struct rule_program *program, unsigned reg, int field, int size)
{
	program_begin_clause(program, SP_OP_CLAUSE_VALUE, reg);
	emit(program, SP_OP_CFA, 0);

	size_t no_goroutine = emit_return_if_zero(program);

	emit_is_on_stack(program, SP_X86_64_SP);

	size_t not_switched = emit_jump(program, SP_OP_JUMP_IF);

	emit_field(program, 0, field);

	size_t done = emit_jump(program, SP_OP_JUMP);

	land_jump(program, not_switched);
	program_add(program, SP_OP_REGISTER, SP_X86_64_SP, reg == SP_X86_64_SP ? size + 8 : size);
	if (reg == SP_X86_64_IP)
		emit(program, SP_OP_LOAD, 8);
	land_jump(program, done);
	land_jump(program, no_goroutine);
}

/*
 * morestack() and mcall() never return, and save their caller's sp and pc in g.sched. Without a
 * goroutine the pc comes out as 0, since they are then the outermost frame of the scheduler.
 */
static uint32_t rule_of_handover(const struct go_switches *go, int size)
{
	struct rule_program program = { 0 };

	emit_goroutine_clause(&program, go->curg_offset);
	emit_resume_clause(&program, SP_X86_64_SP, G_SCHED_SP, size);
	emit_resume_clause(&program, SP_X86_64_IP, G_SCHED_PC, size);
	return rule_of_program(go->compiler, SP_RULE_PROGRAM, &program);
}

/* With the address of the return address as the CFA, finishes the program. */
static uint32_t rule_of_return_slot(struct compiler *compiler, struct rule_program *program)
{
	program_begin_clause(program, SP_OP_CLAUSE_VALUE, SP_X86_64_SP);
	emit(program, SP_OP_CFA, 8);
	program_begin_clause(program, SP_OP_CLAUSE_SAVED_AT, SP_X86_64_IP);
	emit(program, SP_OP_CFA, 0);
	return rule_of_program(compiler, SP_RULE_PROGRAM, program);
}

/*
 * Up to Go 1.20, systemstack() and asmcgocall() have no frame, and save their own sp in g.sched.
 * They have switched if the sp has left the goroutine's stack and the frame pointer has not. When
 * it is called on the system stack, systemstack() leaves the sp alone, but asmcgocall() moves it.
 */
static uint32_t rule_of_frameless_switch(const struct go_switches *go, bool moves_sp)
{
	struct rule_program program = { 0 };

	emit_goroutine_clause(&program, go->curg_offset);

	size_t no_goroutine = emit_return_if_zero(&program);

	emit_is_on_stack(&program, SP_X86_64_SP);

	size_t not_switched = emit_jump(&program, SP_OP_JUMP_IF);

	emit_is_on_stack(&program, SP_X86_64_BP);

	size_t switched = emit_jump(&program, SP_OP_JUMP_IF);

	land_jump(&program, no_goroutine);
	emit(&program, SP_OP_CONSTANT, !moves_sp);
	emit_assertion(&program);
	land_jump(&program, not_switched);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_SP, 0);

	size_t done = emit_jump(&program, SP_OP_JUMP);

	land_jump(&program, switched);
	emit_field(&program, 0, G_SCHED_SP);
	land_jump(&program, done);
	return rule_of_return_slot(go->compiler, &program);
}

/*
 * While C code runs, a callback may overwrite g.sched and move the goroutine's stack. So this uses
 * what asmcgocall() does: the old sp's distance from the stack's top or, with no g, the sp itself.
 */
static uint32_t rule_of_c_call(struct compiler *compiler)
{
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_SP, 0);
	emit_field(&program, 0, CGO_SAVED_DEPTH);
	emit_field(&program, 1, CGO_SAVED_G);

	size_t has_goroutine = emit_jump(&program, SP_OP_JUMP_IF);
	size_t done = emit_jump(&program, SP_OP_JUMP);

	land_jump(&program, has_goroutine);
	emit_field(&program, 1, CGO_SAVED_G);
	emit_field(&program, 0, G_STACK_HI);
	emit(&program, SP_OP_PICK, 2);
	emit(&program, SP_OP_SUBTRACT, 0);
	land_jump(&program, done);
	return rule_of_return_slot(compiler, &program);
}

static uint32_t rule_of_scheduler(struct compiler *compiler, int size)
{
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, SP_X86_64_SP, size);
	program_begin_clause(&program, SP_OP_CLAUSE_VALUE, G_REGISTER);
	emit(&program, SP_OP_CONSTANT, IN_SCHEDULER);
	if (size) {
		program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, SP_X86_64_BP);
		emit(&program, SP_OP_CFA, -8);
	}
	return rule_of_return_slot(compiler, &program);
}

/* Decodes the instruction after the one in *instruction, which starts out zero-filled. */
static bool next_instruction(const struct go_switches *go, const struct go_function *function,
			     struct instruction *instruction)
{
	uint64_t address =
		instruction->length ? instruction->address + instruction->length : function->start;
	size_t available;
	const uint8_t *code = object_bytes_at(go->compiler->object, address, &available);

	return code && address < function->end &&
	       disassemble(go->disassembler, code, available, address, instruction);
}

/* The last comparison with memory before systemstack()'s first call is that of g with m.curg. */
static int find_curg_offset(const struct go_switches *go, const struct go_function *systemstack)
{
	struct instruction instruction = { 0 };
	int offset = 0;

	while (next_instruction(go, systemstack, &instruction) && instruction.flow != FLOW_CALL) {
		if (!instruction.detail || instruction.detail->id != X86_INS_CMP)
			continue;

		const cs_x86 *x86 = &instruction.detail->detail->x86;

		for (int i = 0; i < x86->op_count; i++)
			if (x86->operands[i].type == X86_OP_MEM)
				offset = (int)x86->operands[i].mem.disp;
	}
	return offset;
}

static row_list rows_of_c_calls(const struct go_switches *go, const struct go_function *function)
{
	struct instruction instruction = { 0 };
	row_list rows = { 0 };
	uint64_t offset;

	while (next_instruction(go, function, &instruction))
		if (instruction.flow == FLOW_CALL && instruction.is_indirect &&
		    object_address_to_offset(go->compiler->object, instruction.address, &offset))
			rows_add(&rows, offset, offset + instruction.length + 1,
				 rule_of_c_call(go->compiler));
	return rows;
}

/* An ABI wrapper has the name of the function that it wraps, but does not write the sp. */
static bool is_switch(const struct go_function *function, const char *name)
{
	return function->switches_stacks && !strcmp(function->name, name);
}

static bool is_frameless(struct go_function function)
{
	uint64_t end = function.start;
	int size = -1;

	while (go_next_frame_size(&function, &end, &size))
		if (size)
			return false;
	return true;
}

static uint32_t choose_rule(void *context, const struct go_function *function, int size)
{
	const struct go_switches *go = context;

	if (!function->switches_stacks)
		return rule_of_scheduler(go->compiler, size);
	if (is_switch(function, "runtime.morestack") || is_switch(function, "runtime.mcall"))
		return rule_of_handover(go, size);
	return rule_of_frameless_switch(go, is_switch(function, "runtime.asmcgocall"));
}

static row_list rows_of_function(struct go_switches *go, const struct go_function *function)
{
	bool calls_c = is_switch(function, "runtime.asmcgocall");
	row_list rows = { 0 };

	if (!strcmp(function->name, "runtime.schedule") || is_switch(function, "runtime.mcall") ||
	    is_switch(function, "runtime.morestack") ||
	    ((calls_c || is_switch(function, "runtime.systemstack")) && is_frameless(*function)))
		add_go_rows(go->compiler, &rows, *function, choose_rule, go);
	if (!calls_c || !rows.count)
		return rows;

	row_list calls = rows_of_c_calls(go, function);

	rows_fill(&calls, rows);
	return calls;
}

row_list rows_from_go_stack_switches(struct compiler *compiler)
{
	struct go_table table = go_table_open(compiler->object);
	struct go_function function;
	row_list rows = { 0 };

	if (!table.count)
		return rows;

	AUTO_DISASSEMBLER struct disassembler *disassembler = disassembler_open(compiler->machine);
	struct go_switches go = { compiler, disassembler, 0 };

	for (size_t i = 0; i < table.count && !go.curg_offset; i++)
		if (go_function(&table, i, &function) &&
		    is_switch(&function, "runtime.systemstack"))
			go.curg_offset = find_curg_offset(&go, &function);
	for (size_t i = 0; i < table.count && go.curg_offset; i++)
		if (go_function(&table, i, &function))
			rows_fill(&rows, rows_of_function(&go, &function));
	return rows;
}
