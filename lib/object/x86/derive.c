// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Derives unwind rules from x86 instructions.
 *
 * Functions that a symbol names, or that traced code calls, are traced first. That leaves the code
 * that is reached only through pointers: callbacks in a stripped file, and the targets of jump
 * tables. For each such block, likely frames are tried in turn. One is kept only if the block's own
 * instructions prove it, mostly by leading to a return with the return address on top of the stack
 * and every callee-saved register restored. Whatever is not proved gets no rule.
 */
#include "lib/object/x86/trace.h"

#define ROUNDS 3
#define RECENT_JUMPS 4
#define MAX_LOOK_AHEAD 256
#define MAX_TO_NEXT_FUNCTION 4096

struct deriver {
	struct tracer tracer;
	const x86_code *code;
	/* The frames at the last indirect jumps before the current block, newest first. */
	const struct x86_frame *jump_frames[RECENT_JUMPS];
	edge_list unproved_jumps;
};

static void trace_function(struct tracer *tracer, struct edge entry)
{
	struct evidence evidence = trace(tracer, entry, true);

	if (trace_finish(tracer, !evidence.is_contradicted &&
					 (!evidence.has_misaligned_call || evidence.is_confirmed)))
		return;
	/* Perhaps one of its calls does not return, so each return must be proved on its own. */
	if (trace_finish(tracer, !trace(tracer, entry, false).is_contradicted))
		return;
	/* A probe on the function's entry still needs a rule, also after an ENDBR instruction. */
	const struct x86_instruction *first = &tracer->code->items[entry.index];

	tracer->frames[entry.index] = entry.frame;
	if (first->flow == FLOW_NEXT && !first->effect && !first->written && first->has_next &&
	    !tracer->frames[entry.index + 1])
		tracer->frames[entry.index + 1] = entry.frame;
}

static bool try_frame(struct tracer *tracer, struct edge edge)
{
	struct evidence evidence = trace(tracer, edge, true);

	return trace_finish(tracer, !evidence.is_contradicted && evidence.is_confirmed);
}

/* Traces all that the committed code leads to. */
static void drain(struct deriver *deriver)
{
	struct tracer *tracer = &deriver->tracer;

	for (int kind = 0; kind < DEFERRED_KINDS;) {
		edge_list *list = &tracer->deferred[kind];

		if (!list->count) {
			kind++;
			continue;
		}

		struct edge edge = list->items[--list->count];

		if (tracer->frames[edge.index])
			continue;
		if (kind == DEFERRED_FUNCTION)
			trace_function(tracer, edge);
		else if (!try_frame(tracer, edge) && kind == DEFERRED_REMOTE_JUMP)
			array_push(&deriver->unproved_jumps, edge);
		kind = 0;
	}
}

static int compare_edges(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return three_way(a->index, b->index);
}

/*
 * Cold code that ends in abort() cannot prove its frame. It gets the frame of the jumps to it, if
 * nothing else has claimed it and they all agree.
 */
static void follow_unproved_jumps(struct deriver *deriver)
{
	struct tracer *tracer = &deriver->tracer;
	edge_list jumps = deriver->unproved_jumps;

	deriver->unproved_jumps = (edge_list){ 0 };
	array_sort(&jumps, compare_edges);
	for (size_t first = 0, next; first < jumps.count; first = next) {
		uint32_t index = jumps.items[first].index;
		struct x86_frame frame = *jumps.items[first].frame;
		bool agree = true;

		for (next = first; next < jumps.count && jumps.items[next].index == index; next++)
			agree = agree &&
				x86_merge(tracer->architecture, &frame, jumps.items[next].frame);
		if (!agree || tracer->frames[index])
			continue;

		struct evidence evidence =
			trace(tracer, (struct edge){ index, tracer_intern(tracer, &frame) }, true);

		trace_finish(tracer, !evidence.is_contradicted && !evidence.has_misaligned_call);
	}
	free(jumps.items);
	drain(deriver);
}

/* Whether another function takes the block's address: some function starts between the two. */
static bool is_callback(const struct tracer *tracer, uint32_t index)
{
	const struct x86_instruction *items = tracer->code->items;
	uint32_t taker = items[index].taken_by;
	uint32_t first = taker < index ? taker : index, last = taker < index ? index : taker;

	if (taker == NO_TARGET)
		return false;
	for (uint32_t i = first + 1; i <= last && i - first < MAX_TO_NEXT_FUNCTION; i++)
		if (items[i].is_function ||
		    (tracer->frames[i] == tracer->entry_frame && !tracer->frames[i - 1] &&
		     !items[i].is_label && items[i - 1].flow != FLOW_CALL))
			return true;
	return false;
}

/*
 * A function that never returns, such as a thread's start routine, is proved by the alignment of
 * its calls. In the body of a function the sp is aligned already, so a block from there that was
 * taken for an entry would appear to make misaligned calls. One that only jumps through a pointer
 * is proved by another function taking its address, which C does not allow for a label.
 */
static bool try_entry(struct tracer *tracer, uint32_t index, bool has_no_predecessor)
{
	struct evidence evidence = trace(tracer, (struct edge){ index, tracer->entry_frame }, true);
	bool is_entry = has_no_predecessor && !evidence.has_misaligned_call &&
			(evidence.has_aligned_call || is_callback(tracer, index));

	return trace_finish(tracer, !evidence.is_contradicted && !evidence.has_frameless_call &&
					    (evidence.is_confirmed || is_entry));
}

static bool try_layout(struct tracer *tracer, uint32_t index, const struct x86_frame *model)
{
	if (!model || model->is_outermost)
		return false;

	struct x86_frame layout = x86_layout_only(tracer->architecture, model);

	return try_frame(tracer, (struct edge){ index, tracer_intern(tracer, &layout) });
}

/* The frame of the first traced instruction that a block leads to, or NULL. */
static const struct x86_frame *frame_ahead(const struct deriver *deriver, uint32_t index)
{
	const struct x86_frame **frames = deriver->tracer.frames;

	for (int i = 0; i < MAX_LOOK_AHEAD && index != NO_TARGET; i++) {
		const struct x86_instruction *instruction = &deriver->code->items[index];
		bool jumps = instruction->flow == FLOW_JUMP;

		if (frames[index])
			return frames[index];
		if (jumps && instruction->target != NO_TARGET && frames[instruction->target])
			return frames[instruction->target];
		if (jumps && !instruction->is_conditional)
			index = instruction->target;
		else if (jumps || instruction->flow == FLOW_NEXT || instruction->flow == FLOW_CALL)
			index = x86_skip_padding(deriver->code, index);
		else
			break;
	}
	return NULL;
}

static void try_block(struct deriver *deriver, uint32_t index, bool has_no_predecessor)
{
	struct tracer *tracer = &deriver->tracer;

	if (try_entry(tracer, index, has_no_predecessor) ||
	    try_layout(tracer, index, frame_ahead(deriver, index)))
		return;
	for (size_t i = 0; i < RECENT_JUMPS; i++)
		if (try_layout(tracer, index, deriver->jump_frames[i]))
			return;
}

static void note_indirect_jump(struct deriver *deriver, const struct x86_frame *frame)
{
	unsigned sp = deriver->tracer.architecture->sp;

	if (!frame || frame->depth[sp] == deriver->tracer.entry_frame->depth[sp])
		return;
	for (size_t i = 0; i < RECENT_JUMPS && frame; i++) {
		const struct x86_frame *older = deriver->jump_frames[i];

		deriver->jump_frames[i] = frame;
		frame = older == deriver->jump_frames[0] ? NULL : older;
	}
}

/* A block that others jump to is left to them at first, since they know its frame. */
static void try_blocks(struct deriver *deriver, bool tries_labels)
{
	const x86_code *code = deriver->code;
	const struct x86_frame **frames = deriver->tracer.frames;
	bool starts_block = true, follows_call = false;

	for (uint32_t i = 0; i < code->count; i++) {
		const struct x86_instruction *instruction = &code->items[i];
		bool jumps = instruction->flow == FLOW_JUMP;

		if (instruction->is_padding && !instruction->is_function && instruction->has_next)
			continue;
		if (!frames[i] && !instruction->is_padding &&
		    (instruction->is_function ||
		     (starts_block && (tries_labels || !instruction->is_label)))) {
			try_block(deriver, i,
				  instruction->is_function ||
					  (!instruction->is_label && !follows_call));
			drain(deriver);
		}
		if (jumps && instruction->is_indirect)
			note_indirect_jump(deriver, frames[i]);
		starts_block = !instruction->has_next ||
			       (instruction->flow != FLOW_NEXT && !instruction->is_conditional);
		follows_call = instruction->flow == FLOW_CALL && x86_call_returns(code, i);
	}
}

static void trace_known_functions(struct deriver *deriver, const struct uncovered_code *uncovered)
{
	struct tracer *tracer = &deriver->tracer;
	uint32_t index = x86_instruction_at(deriver->code, uncovered->entry_point);

	if (index != NO_TARGET)
		trace_function(tracer,
			       (struct edge){ index, tracer_intern(tracer, &x86_outermost_frame) });
	vector_each(boundary, &uncovered->boundaries) {
		index = x86_instruction_at(deriver->code, boundary->offset);
		if (boundary->is_function && index != NO_TARGET)
			array_push(&tracer->deferred[DEFERRED_FUNCTION],
				   { index, tracer->entry_frame });
	}
	drain(deriver);
}

/* Where the row of an instruction ends. It includes padding that stays within the function. */
static uint64_t row_end(const struct deriver *deriver, uint32_t index)
{
	const struct x86_instruction *instruction = &deriver->code->items[index];
	const struct x86_frame **frames = deriver->tracer.frames;
	uint32_t next =
		instruction->is_padding ? NO_TARGET : x86_skip_padding(deriver->code, index);

	if (next == NO_TARGET || !frames[next] || deriver->code->items[next].is_function ||
	    (frames[next] == deriver->tracer.entry_frame && !deriver->code->items[next].is_label))
		return instruction->offset + instruction->length;
	while (!frames[++index])
		continue;
	return deriver->code->items[index].offset;
}

static row_list collect_rows(struct compiler *compiler, const struct deriver *deriver)
{
	const struct x86_frame *last = NULL;
	row_list rows = { 0 };
	uint32_t rule = 0;

	for (uint32_t i = 0; i < deriver->code->count; i++) {
		const struct x86_instruction *instruction = &deriver->code->items[i];
		const struct x86_frame *frame = deriver->tracer.frames[i];

		if (!frame)
			continue;
		if (frame != last || instruction->follows_clone)
			rule = x86_rule_of_frame(compiler, frame, instruction->follows_clone);
		last = instruction->follows_clone ? NULL : frame;
		rows_add(&rows, instruction->offset, row_end(deriver, i), rule);
	}
	return rows;
}

row_list x86_derive_rows(struct compiler *compiler, const struct uncovered_code *uncovered)
{
	x86_code code = x86_decode(compiler, uncovered);
	struct deriver deriver = { .code = &code };

	tracer_begin(&deriver.tracer, compiler->architecture, &code);
	trace_known_functions(&deriver, uncovered);
	for (int round = 0; round < ROUNDS; round++)
		try_blocks(&deriver, round > 0);
	while (deriver.unproved_jumps.count)
		follow_unproved_jumps(&deriver);

	row_list rows = collect_rows(compiler, &deriver);

	tracer_end(&deriver.tracer);
	free(code.items);
	return rows;
}
