// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rules for AArch64 code that has no unwind data, such as the vDSO. This follows every path from
 * each known function's entry, and tracks the stack pointer and the saved registers. A path is
 * abandoned when they are no longer known.
 */
#include "lib/object/arm/arm.h"

#define INSTRUCTION_SIZE 4
#define SAVED_COUNT (SP_AARCH64_LR + 1 - SP_AARCH64_FIRST_PRESERVED)
#define UNKNOWN (-1)
#define MAX_FRAME_SIZE (1 << 26)

/* Depths are in bytes below the CFA. */
struct frame {
	int sp, fp;
	int saved[SAVED_COUNT]; /* 0 while the register has its caller's value */
};

struct path {
	uint64_t offset;
	struct frame frame;
};

typedef VECTOR(struct path) path_list;

struct flow {
	struct compiler *compiler;
	const struct row *code;
	uint32_t *rules; /* for each instruction; 0 until it is reached */
	/* A call may never return, so what follows one is tried last. */
	path_list jumps, returns;
};

static const struct frame at_entry = { .fp = UNKNOWN };

static int moved_up(int depth, int distance)
{
	return depth == UNKNOWN || distance > depth || depth - distance > MAX_FRAME_SIZE
		       ? UNKNOWN
		       : depth - distance;
}

static void transfer_register(struct frame *frame, unsigned number, int depth, bool is_load)
{
	if (number < SP_AARCH64_FIRST_PRESERVED || number > SP_AARCH64_LR || depth == UNKNOWN)
		return;

	int *saved = &frame->saved[number - SP_AARCH64_FIRST_PRESERVED];

	if (!is_load && !*saved)
		*saved = depth;
	if (is_load && *saved == depth)
		*saved = 0;
	if (is_load && number == SP_AARCH64_FP)
		frame->fp = UNKNOWN;
}

/* Loads and stores at a constant distance from the sp, which they may move before or after. */
static void transfer(struct frame *frame, uint32_t instruction)
{
	bool is_pair = (instruction & 0x3a000000) == 0x28000000, is_load = instruction & 1U << 22;
	bool is_vector = instruction & 1U << 26;
	unsigned width = instruction >> 30, mode = 0; /* 1: moves it after; 3: before */
	int distance = (int)(instruction >> 10 & 0xfff) * 8;

	if (is_pair) {
		distance = sp_signed_field(instruction, 15, 7) *
			   (4 << (is_vector ? width : width / 2));
		mode = instruction >> 23 & 3;
	} else if ((instruction & 0x3b200000) == 0x38000000) {
		distance = sp_signed_field(instruction, 12, 9);
		mode = instruction >> 10 & 3;
	} else if ((instruction & 0x3b000000) != 0x39000000) {
		return;
	}

	int depth = mode == 1 ? frame->sp : moved_up(frame->sp, distance);

	if (!is_vector && width == (is_pair ? 2 : 3)) {
		transfer_register(frame, instruction & 31, depth, is_load);
		if (is_pair)
			transfer_register(frame, instruction >> 10 & 31, moved_up(depth, 8),
					  is_load);
	}
	if (mode & 1)
		frame->sp = moved_up(frame->sp, distance);
}

static void execute(struct frame *frame, uint32_t instruction)
{
	unsigned target = instruction & 31, source = instruction >> 5 & 31;
	int from = source == SP_AARCH64_SP   ? frame->sp
		   : source == SP_AARCH64_FP ? frame->fp
					     : UNKNOWN;

	if ((instruction & 0xbf800000) == 0x91000000) { /* add or sub, of a constant */
		int constant = (int)(instruction >> 10 & 0xfff)
			       << (instruction & 1U << 22 ? 12 : 0);
		int depth = moved_up(from, instruction & 1U << 30 ? -constant : constant);

		if (target == SP_AARCH64_SP)
			frame->sp = depth;
		else if (target == SP_AARCH64_FP)
			frame->fp = depth;
	} else if ((instruction & 0xbfe00000) == 0x8b200000 || /* the same, of a register */
		   (instruction & 0xff800000) == 0x92000000) { /* and */
		if (target == SP_AARCH64_SP)
			frame->sp = UNKNOWN;
	} else if (source == SP_AARCH64_SP) {
		transfer(frame, instruction);
	}
}

static uint32_t rule_of(struct compiler *compiler, const struct frame *frame)
{
	struct frame_layout layout = { .base = SP_AARCH64_SP, .size = frame->sp };

	if (frame->sp == UNKNOWN)
		layout = (struct frame_layout){ .base = SP_AARCH64_FP, .size = frame->fp };
	for (int i = 0; i < SAVED_COUNT; i++)
		layout.saved_at[SP_AARCH64_FIRST_PRESERVED + i] = -frame->saved[i];
	return layout.size == UNKNOWN ? 0 : rule_of_layout(compiler, layout);
}

/* NULL unless an instruction of this code starts there. */
static uint32_t *rule_at(const struct flow *flow, uint64_t offset)
{
	uint64_t index = (offset - flow->code->start) / INSTRUCTION_SIZE;

	if (offset % INSTRUCTION_SIZE ||
	    index >= (flow->code->end - flow->code->start) / INSTRUCTION_SIZE)
		return NULL;
	return &flow->rules[index];
}

static void follow(struct flow *flow, struct path path)
{
	uint32_t rule = rule_of(flow->compiler, &path.frame), *slot;

	while (rule && (slot = rule_at(flow, path.offset)) && !*slot) {
		uint32_t instruction = word_at(flow->compiler->object->image + path.offset);
		struct frame before = path.frame;
		bool is_conditional;
		int distance = sp_aarch64_branch(instruction, &is_conditional);

		/* A function that calls without saving the link register has it elsewhere. */
		if (sp_aarch64_is_call(instruction) && !before.saved[SAVED_COUNT - 1])
			return;
		*slot = rule;
		if (sp_aarch64_is_direct_call(instruction))
			array_push(&flow->jumps,
				   { path.offset + sp_signed_field(instruction, 0, 26) * 4L,
				     at_entry });
		if (distance)
			array_push(&flow->jumps, { path.offset + distance, before });
		path.offset += INSTRUCTION_SIZE;
		if (sp_aarch64_is_call(instruction))
			array_push(&flow->returns, path);
		if (sp_aarch64_is_call(instruction) || sp_aarch64_leaves(instruction) ||
		    !is_conditional)
			return;
		execute(&path.frame, instruction);
		if (memcmp(&before, &path.frame, sizeof(before)) != 0)
			rule = rule_of(flow->compiler, &path.frame);
	}
}

static void follow_gap(struct compiler *compiler, row_list *rows,
		       const struct uncovered_code *uncovered, const struct row *code)
{
	const boundary_list *boundaries = &uncovered->boundaries;
	size_t count = (code->end - code->start) / INSTRUCTION_SIZE;
	struct flow flow = { .compiler = compiler, .code = code };

	if (!count || code->start % INSTRUCTION_SIZE)
		return;
	flow.rules = must_alloc(count * sizeof(*flow.rules));
	for (size_t i = code->start ? array_count_up_to(boundaries, offset, code->start - 1) : 0;
	     i < boundaries->count && boundaries->items[i].offset < code->end; i++)
		if (boundaries->items[i].is_function &&
		    boundaries->items[i].offset != uncovered->entry_point)
			array_push(&flow.jumps, { boundaries->items[i].offset, at_entry });
	while (flow.jumps.count || flow.returns.count) {
		path_list *paths = flow.jumps.count ? &flow.jumps : &flow.returns;

		follow(&flow, paths->items[--paths->count]);
	}
	for (uint64_t i = 0, at = code->start; i < count; i++, at += INSTRUCTION_SIZE)
		if (flow.rules[i])
			rows_add(rows, at, at + INSTRUCTION_SIZE, flow.rules[i]);
	free(flow.rules);
	free(flow.jumps.items);
	free(flow.returns.items);
}

row_list aarch64_derive_rows(struct compiler *compiler, const struct uncovered_code *uncovered)
{
	row_list rows = { 0 };

	vector_each(gap, &uncovered->gaps)
		follow_gap(compiler, &rows, uncovered, gap);
	return rows;
}
