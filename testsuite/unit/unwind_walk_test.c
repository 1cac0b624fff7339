// SPDX-License-Identifier: GPL-2.0-or-later
/* The walker on made-up tables and stacks: its corner cases, and random and damaged input. */
#include <string.h>

#include "lib/object/unwind/compiler.h"
#include "lib/util/cleanup.h"
#include "runtime/core/unwind/walk.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

#define CODE 0x400000ULL
#define CODE_SIZE 0x1000
#define COPIES 32 /* of the code, one after another; each is a mapping and an object */
#define STACK 0x70000000ULL
#define TRAMPOLINE 0x7f000000ULL
#define CAPACITY 200

/* Each of the made-up functions takes 16 bytes. */
enum function {
	NOTHING,
	OUTERMOST,
	PLAIN,
	SAVES_BX,
	FROM_BX,
	SIGNAL,
	CUSTOM,
	FUNCTIONS
};
#define INSIDE(function) (CODE + 16ULL * (function) + 8)

static sp_u64 stack[1024];
static struct sp_unwind_mapping mapping;
static enum sp_unwind_end mapping_answer;
static unsigned int mapping_requests, lasting_copies; /* a bit for each */
static sp_u64 hijacked_slot, hijacked_address;
static struct sp_unwind_frame frames[CAPACITY];
static sp_u64 addresses[CAPACITY];
static struct sp_unwind_walk tested;

bool sp_unwind_host_read(struct sp_unwind_walk *walk UNUSED, void *to, sp_u64 address, sp_u32 size)
{
	if (address < STACK || address - STACK > sizeof(stack) - size)
		return false;
	memcpy(to, (char *)stack + (address - STACK), size);
	return true;
}

enum sp_unwind_end sp_unwind_host_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	const sp_u64 copy = (address - CODE) / CODE_SIZE;

	mapping_requests++;
	walk->mapping = mapping;
	walk->mapping.start += copy * CODE_SIZE;
	walk->mapping.end += copy * CODE_SIZE;
	walk->mapping.object += copy;
	walk->mapping.may_be_kept = lasting_copies >> copy % COPIES & 1;
	return copy < COPIES ? mapping_answer : SP_UNWIND_BAD_ADDRESS;
}

sp_u64 sp_unwind_host_return_address(struct sp_unwind_walk *walk UNUSED, sp_u64 address,
				     sp_u64 slot)
{
	return address == TRAMPOLINE && slot == hijacked_slot ? hijacked_address : address;
}

static void install(struct sp_unwind_table *table)
{
	static sp_u32 tables;

	free((void *)mapping.table);
	mapping = (struct sp_unwind_mapping){ CODE,  CODE + CODE_SIZE, 0,
					      table, ++tables,	       .object = 7 };
}

/* The CFA is `base` plus 8, with the return address below it. */
static struct rule_program simple_program(unsigned base)
{
	struct rule_program program = { 0 };

	program_begin_clause(&program, SP_OP_CLAUSE_CFA, 0);
	program_add(&program, SP_OP_REGISTER, base, 8);
	program_begin_clause(&program, SP_OP_CLAUSE_SAVED_AT, SP_X86_64_IP);
	program_add(&program, SP_OP_CFA, 0, -8);
	return program;
}

/* CUSTOM returns to the value of the expression. */
static struct sp_unwind_table *make_table(const struct sp_unwind_operation *expression)
{
	struct compiler compiler = { .machine = SP_UNWIND_X86_64,
				     .architecture = &sp_unwind_architectures[SP_UNWIND_X86_64] };
	struct sp_unwind_rule saves_bx = { .offset = 16,
					   .saved = 1,
					   .kind = SP_RULE_FROM_SP,
					   .return_slot = -1,
					   .slots = { -2 } };
	struct rule_program from_bx = simple_program(SP_X86_64_BX),
			    signal = simple_program(SP_X86_64_SP);
	struct rule_program custom = simple_program(SP_X86_64_SP);
	uint32_t rules[FUNCTIONS] = { 0 };
	row_list rows = { 0 };

	custom.length = custom.clause;
	program_begin_clause(&custom, SP_OP_CLAUSE_VALUE, SP_X86_64_IP);
	for (; expression && expression->code; expression++)
		program_add(&custom, expression->code, expression->reg, expression->operand);
	rules_begin(&compiler);
	rules[OUTERMOST] = rule_of_kind(&compiler, SP_RULE_OUTERMOST);
	rules[PLAIN] = rule_of_frame_size(&compiler, 0);
	rules[SAVES_BX] = rule_number(&compiler, &saves_bx);
	rules[FROM_BX] = rule_of_program(&compiler, SP_RULE_PROGRAM, &from_bx);
	rules[SIGNAL] = rule_of_program(&compiler, SP_RULE_SIGNAL, &signal);
	rules[CUSTOM] = rule_of_program(&compiler, SP_RULE_PROGRAM, &custom);
	for (uint64_t i = 0; i < FUNCTIONS; i++)
		rows_add(&rows, 16 * i, 16 * i + 16, rules[i]);

	struct sp_unwind_table *table = rows_to_table(&compiler, &rows);

	free(rows.items);
	rules_end(&compiler);
	return table;
}

static enum sp_unwind_end walk_from(sp_u64 pc, sp_u32 capacity)
{
	tested.registers[SP_X86_64_IP] = pc;
	tested.registers[SP_X86_64_SP] = STACK;
	tested.first_flags = SP_FRAME_EXACT;
	tested.frames = frames;
	tested.addresses = addresses;
	tested.capacity = capacity;
	return sp_unwind(&tested);
}

TEST(a_full_buffer_truncates_only_if_frames_remain)
{
	install(make_table(NULL));
	stack[0] = stack[1] = INSIDE(PLAIN);
	stack[2] = INSIDE(OUTERMOST);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), 4), SP_UNWIND_COMPLETE);
	CHECK_EQUAL(tested.depth, 4);
	CHECK(frames[3].object == 7 && frames[3].offset == INSIDE(OUTERMOST) - CODE);
	CHECK(frames[0].flags == SP_FRAME_EXACT && !frames[1].flags && addresses[3] == stack[2]);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), 3), SP_UNWIND_TOO_DEEP);
	CHECK_EQUAL(tested.depth, 3);
}

TEST(a_return_address_belongs_to_the_call_but_an_interrupted_pc_to_itself)
{
	stack[0] = CODE + 16ULL * (OUTERMOST + 1);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_COMPLETE);
	CHECK(tested.depth == 2 && !tested.has_flagged_callers);
	stack[0] = INSIDE(SIGNAL);
	stack[1] = CODE + 16ULL * OUTERMOST;
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_COMPLETE);
	CHECK_EQUAL(frames[1].flags, SP_FRAME_SIGNAL | SP_FRAME_EXACT);
	CHECK(frames[2].flags == SP_FRAME_EXACT && tested.has_flagged_callers);
}

TEST(a_register_comes_from_the_last_frame_that_saved_it)
{
	for (size_t savers = 1; savers < 3 * SP_UNWIND_LOG_SIZE; savers++) {
		for (size_t i = 0; i < savers; i++) {
			stack[2 * i] = 0xdead;
			stack[2 * i + 1] = INSIDE(SAVES_BX);
		}
		stack[2 * savers - 2] = STACK + 900 * sizeof(sp_u64);
		stack[2 * savers - 1] = INSIDE(PLAIN);
		stack[2 * savers] = INSIDE(FROM_BX);
		stack[900] = INSIDE(OUTERMOST);
		CHECK_EQUAL(walk_from(INSIDE(SAVES_BX), CAPACITY), SP_UNWIND_COMPLETE);
		CHECK_EQUAL(tested.depth, savers + 3);
	}
}

TEST(a_return_probes_trampoline_is_replaced)
{
	stack[0] = INSIDE(PLAIN);
	stack[1] = TRAMPOLINE;
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_BAD_ADDRESS);
	CHECK_EQUAL(tested.depth, 2);
	hijacked_slot = STACK + 8;
	hijacked_address = INSIDE(OUTERMOST);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_COMPLETE);
	CHECK_EQUAL(addresses[2], INSIDE(OUTERMOST));
}

/* Walks through `count` copies of the code, twice over. Returns how often the host was asked. */
static unsigned int requests_for_copies(unsigned int count)
{
	for (unsigned int i = 0; i < 2 * count; i++)
		stack[i] = INSIDE(PLAIN) + (sp_u64)(i % count) * CODE_SIZE;
	stack[2UL * count] = INSIDE(OUTERMOST);
	mapping_requests = 0;
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_COMPLETE);
	CHECK_EQUAL(tested.depth, 2 * count + 2);
	for (unsigned int i = 0; i < 2 * count; i++)
		CHECK(frames[i + 1].object == mapping.object + i % count &&
		      frames[i + 1].offset == INSIDE(PLAIN) - CODE);
	return mapping_requests;
}

TEST(only_lasting_mappings_are_kept_between_walks)
{
	CHECK_EQUAL(requests_for_copies(4), 4);
	CHECK_EQUAL(requests_for_copies(4), 4);
	lasting_copies = 0xa;
	CHECK_EQUAL(requests_for_copies(4), 4);
	CHECK_EQUAL(requests_for_copies(4), 2);
	mapping.object += COPIES;
	sp_unwind_forget_mappings(&tested);
	CHECK_EQUAL(requests_for_copies(4), 4);
	lasting_copies = 0x5a5a5a5a;
	for (unsigned int count = 1; count <= COPIES; count++)
		CHECK(requests_for_copies(count) <= 2 * count + 2);
	lasting_copies = 1;
	sp_unwind_forget_mappings(&tested);
	requests_for_copies(1);
	tested.machine = SP_UNWIND_I386;
	tested.registers[SP_I386_IP] = INSIDE(PLAIN);
	CHECK_EQUAL(sp_unwind(&tested), SP_UNWIND_NO_TABLE);
	tested.machine = SP_UNWIND_X86_64;
	lasting_copies = 0;
	sp_unwind_forget_mappings(&tested);
}

TEST(each_truncation_has_its_reason)
{
	stack[0] = INSIDE(NOTHING);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_NO_RULE);
	tested.registers[SP_X86_64_BX] = STACK + sizeof(stack);
	CHECK_EQUAL(walk_from(INSIDE(FROM_BX), CAPACITY), SP_UNWIND_UNREADABLE);
	tested.registers[SP_X86_64_BX] = STACK;
	stack[0] = INSIDE(FROM_BX);
	CHECK_EQUAL(walk_from(INSIDE(FROM_BX), CAPACITY), SP_UNWIND_BAD_FRAME);
	mapping_answer = SP_UNWIND_MAPPINGS_BUSY;
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_MAPPINGS_BUSY);
	mapping_answer = SP_UNWIND_CONTINUES;
	install(NULL);
	CHECK_EQUAL(walk_from(INSIDE(PLAIN), CAPACITY), SP_UNWIND_NO_TABLE);
	CHECK_EQUAL(tested.depth, 1);
}

#define OP(name, value)                                                                            \
	{                                                                                          \
		SP_OP_##name, 0, value                                                             \
	}

/* Each table takes the address of the one before, so this also shows that the cache tells them
 * apart. */
static sp_long evaluate(const struct sp_unwind_operation *expression)
{
	install(make_table(expression));
	CHECK(!sp_unwind_table_check(mapping.table, mapping.table->size));
	return walk_from(INSIDE(CUSTOM), CAPACITY) == SP_UNWIND_BAD_FRAME
		       ? -1000
		       : (sp_long)tested.registers[SP_X86_64_IP];
}

#define EVALUATE(...) evaluate((struct sp_unwind_operation[]){ __VA_ARGS__, OP(END, 0) })
#define BINARY(left, name, right) EVALUATE(OP(CONSTANT, left), OP(CONSTANT, right), OP(name, 0))

TEST(expressions)
{
	CHECK_EQUAL(BINARY(7, SUBTRACT, 9), -2);
	CHECK_EQUAL(BINARY(-7, DIVIDE, 2), -3);
	CHECK_EQUAL(BINARY(7, MODULO, 4), 3);
	CHECK_EQUAL(BINARY(-8, SHIFT_RIGHT_SIGNED, 99), -1);
	CHECK_EQUAL(BINARY(-8, SHIFT_RIGHT, 60), 15);
	CHECK_EQUAL(BINARY(-1, LESS, 0), 1);
	CHECK_EQUAL(BINARY(1, DIVIDE, 0), -1000);
	CHECK_EQUAL(EVALUATE(OP(CONSTANT, 1), OP(CONSTANT, 2), OP(CONSTANT, 4), OP(ROTATE, 0),
			     OP(SUBTRACT, 0), OP(MULTIPLY, 0)),
		    -4);
	CHECK_EQUAL(EVALUATE(OP(CONSTANT, 5), OP(CONSTANT, 1), OP(JUMP_IF, 4), OP(NEGATE, 0)), 5);
	CHECK_EQUAL(EVALUATE(OP(JUMP, 0)), -1000);
	CHECK_EQUAL(EVALUATE(OP(CONSTANT, 1), OP(JUMP, 0)), -1000);
	CHECK_EQUAL(EVALUATE(OP(CONSTANT, 1), OP(PICK, 1)), -1000);
}

static sp_u64 random_word(void)
{
	sp_u64 choices[] = { CODE + seeded_random() % (16ULL * FUNCTIONS),
			     STACK + seeded_random() % sizeof(stack) / 8 * 8, seeded_random() };

	return choices[seeded_random() % 16 / 7];
}

/* The sanitizers find the faults; the checks show that the input reaches both outcomes. */
TEST(random_stacks_and_damaged_tables)
{
	unsigned accepted = 0, rejected = 0, ends = 0;

	for (int round = 0; round < 30000; round++) {
		struct sp_unwind_operation expression[8] = { OP(CFA, 0), OP(CFA, 8) };

		for (size_t i = 2; i < 2 + seeded_random() % 6; i++)
			expression[i] = (struct sp_unwind_operation){
				SP_OP_CONSTANT + seeded_random() % (SP_OPCODES - SP_OP_CONSTANT),
				seeded_random() % SP_UNWIND_REGISTERS, (int)(seeded_random() % 9)
			};

		struct sp_unwind_table *table = make_table(expression);
		size_t size = table->size;

		for (int i = round % 4; i > 0; i--)
			((sp_u8 *)table)[seeded_random() % size] =
				seeded_random() >> (round & 4 ? 61 : 0);
		install(table);
		if (sp_unwind_table_check(table, size)) {
			rejected++;
			continue;
		}
		accepted++;
		for (size_t i = 0; i < 32; i++)
			stack[seeded_random() % (i % 2 ? 16 : COUNT_OF(stack))] = random_word();
		for (size_t i = 0; i < SP_UNWIND_REGISTERS; i++)
			tested.registers[i] = random_word();
		tested.machine = table->machine;
		ends |= 1U << walk_from(INSIDE(round % FUNCTIONS), 1 + round % 8);
	}
	CHECK(accepted > 5000 && rejected > 5000);
	CHECK_EQUAL(ends & 1U << SP_UNWIND_CONTINUES, 0);
	CHECK(__builtin_popcount(ends) >= 6);
	install(NULL);
}
