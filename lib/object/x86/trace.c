// SPDX-License-Identifier: GPL-2.0-or-later
/* Propagates frames along the control flow until nothing changes. */
#include "lib/object/x86/trace.h"

#include <libiberty/hashtab.h>
#include <string.h>

/* Limits the work on hostile input. When it is used up, every trace counts as contradicted. */
#define BUDGET_PER_INSTRUCTION 64
#define MAX_FRAMES (1 << 20)
#define STACK_ALIGNMENT 16
#define MAX_TO_NEXT_CALL 256

static hashval_t hash_frame(const void *frame)
{
	return iterative_hash(frame, sizeof(struct x86_frame), 0);
}

static int equal_frames(const void *left, const void *right)
{
	return !memcmp(left, right, sizeof(struct x86_frame));
}

const struct x86_frame *tracer_intern(struct tracer *tracer, const struct x86_frame *frame)
{
	void **slot = htab_find_slot(tracer->interned, frame, INSERT);

	if (!*slot)
		*slot = memcpy(must_alloc(sizeof(*frame)), frame, sizeof(*frame));
	if (htab_elements(tracer->interned) > MAX_FRAMES)
		tracer->budget = 0;
	return *slot;
}

void tracer_begin(struct tracer *tracer, const struct sp_unwind_architecture *architecture,
		  const x86_code *code)
{
	const struct x86_frame entry_frame = x86_entry_frame(architecture);

	*tracer = (struct tracer){
		.architecture = architecture,
		.code = code,
		.frames = must_alloc((code->count + 1) * sizeof(void *)),
		.is_committed = must_alloc(code->count + 1),
		.interned = htab_create(64, hash_frame, equal_frames, free),
		.budget = BUDGET_PER_INSTRUCTION * code->count,
	};
	tracer->entry_frame = tracer_intern(tracer, &entry_frame);
}

void tracer_end(struct tracer *tracer)
{
	htab_delete(tracer->interned);
	free(tracer->frames);
	free(tracer->is_committed);
	for (int kind = 0; kind < DEFERRED_KINDS; kind++)
		free(tracer->deferred[kind].items);
	free(tracer->pending.items);
	free(tracer->after_calls.items);
	free(tracer->undo_log.items);
}

static void set_frame(struct tracer *tracer, uint32_t index, const struct x86_frame *frame)
{
	if (tracer->code->items[index].effect == EFFECT_START_THREAD)
		frame = tracer_intern(tracer, &x86_outermost_frame);
	if (frame == tracer->frames[index])
		return;
	array_push(&tracer->undo_log, { index, tracer->frames[index] });
	array_push(&tracer->pending, { index, frame });
	tracer->frames[index] = frame;
}

/* False if the instruction already has a frame that contradicts this one. */
static bool merge_into(struct tracer *tracer, uint32_t index, const struct x86_frame *frame)
{
	const struct x86_frame *old = tracer->frames[index];

	if (old && old != frame && tracer->code->items[index].effect != EFFECT_START_THREAD) {
		struct x86_frame merged = *old;

		if (!x86_merge(tracer->architecture, &merged, frame))
			return false;
		frame = equal_frames(&merged, old) ? old : tracer_intern(tracer, &merged);
	}
	set_frame(tracer, index, frame);
	return true;
}

/* For a return or a tail call. False unless the return address is at the top of the stack. */
static bool leave_function(struct tracer *tracer, const struct x86_frame *frame)
{
	unsigned sp = tracer->architecture->sp;

	if (frame->depth[sp] != tracer->entry_frame->depth[sp])
		return false;
	tracer->evidence.is_confirmed |= frame->intact == tracer->entry_frame->intact;
	return true;
}

static void add_function(struct tracer *tracer, uint32_t index)
{
	if (index != NO_TARGET && !tracer->frames[index])
		array_push(&tracer->deferred[DEFERRED_FUNCTION], { index, tracer->entry_frame });
}

/*
 * Code that a compiler knows to be unreachable is empty. So a conditional jump to it, or running
 * into it, can appear to enter the next function with the frame still in place.
 */
static void enter_function(struct tracer *tracer, uint32_t index, const struct x86_frame *frame,
			   bool is_tail_call)
{
	if (leave_function(tracer, frame))
		add_function(tracer, index);
	else if (is_tail_call && !frame->is_outermost)
		tracer->evidence.is_contradicted = true;
}

static void follow_edge(struct tracer *tracer, uint32_t index, const struct x86_frame *frame,
			bool is_unconditional_jump)
{
	if (tracer->code->items[index].is_function)
		enter_function(tracer, index, frame, is_unconditional_jump);
	else if (!merge_into(tracer, index, frame))
		tracer->evidence.is_contradicted = true;
	else if (tracer->is_committed[index] && !frame->is_outermost)
		tracer->evidence.is_confirmed = true;
}

static void follow_jump(struct tracer *tracer, const struct x86_instruction *jump,
			const struct x86_frame *frame)
{
	const struct x86_instruction *target =
		jump->target != NO_TARGET ? &tracer->code->items[jump->target] : NULL;

	/* If a function's cold part is empty, jumps to it land in the next function's. */
	if (target && jump->is_conditional && target->is_remote_label && !target->is_function &&
	    !tracer->frames[jump->target])
		array_push(&tracer->deferred[DEFERRED_REMOTE_JUMP], { jump->target, frame });
	else if (target)
		follow_edge(tracer, jump->target, frame, !jump->is_conditional);
	else if (jump->destination != DESTINATION_UNKNOWN)
		enter_function(tracer, NO_TARGET, frame,
			       !jump->is_conditional && !jump->is_indirect);
}

/* A compiler may skip the alignment for a callee in the same file, if that does not need it. */
static void check_alignment(struct tracer *tracer, const struct x86_instruction *call,
			    const struct x86_frame *frame)
{
	int32_t depth = frame->depth[tracer->architecture->sp];
	struct evidence *evidence = &tracer->evidence;

	if (frame->is_outermost || depth == UNKNOWN_DEPTH)
		return;
	if (depth % STACK_ALIGNMENT == 0) {
		evidence->has_aligned_call = true;
	} else if (call->target == NO_TARGET || !tracer->code->items[call->target].can_return) {
		evidence->has_misaligned_call = true;
		evidence->has_frameless_call |= depth == tracer->architecture->word_size;
	}
}

static void follow_call(struct tracer *tracer, uint32_t index, const struct x86_frame *after)
{
	uint32_t next = x86_skip_padding(tracer->code, index);

	if (next == NO_TARGET || tracer->code->items[next].is_function)
		return;
	if (!tracer->trusts_calls || !x86_call_returns(tracer->code, index))
		array_push(&tracer->deferred[DEFERRED_RETURN], { next, after });
	else if (tracer->code->items[next].is_label)
		array_push(&tracer->after_calls, { next, after });
	else
		follow_edge(tracer, next, after, false);
}

/*
 * An i386 function that returns a structure pops the pointer to it. For a callee that is not
 * decoded, only the caller shows this: its next call or its return would be off by one word.
 */
static int bytes_popped(const struct tracer *tracer, uint32_t index, const struct x86_frame *frame)
{
	const struct sp_unwind_architecture *architecture = tracer->architecture;
	const struct x86_instruction *items = tracer->code->items, *at = &items[index];
	struct x86_frame ahead = *frame;
	const int32_t *depth = &ahead.depth[architecture->sp];

	if (at->target != NO_TARGET)
		return items[at->target].popped;
	if (architecture->word_size != 4 || frame->is_outermost || *depth == UNKNOWN_DEPTH ||
	    *depth % STACK_ALIGNMENT)
		return 0;
	for (int i = 0; i < MAX_TO_NEXT_CALL; i++) {
		bool jumps = at->flow == FLOW_JUMP && !at->is_conditional;

		if (jumps ? at->target == NO_TARGET : !at->has_next)
			break;
		at = jumps ? &items[at->target] : at + 1;

		bool is_local_call = at->flow == FLOW_CALL && at->target != NO_TARGET;

		if (at->flow == FLOW_RETURN)
			return *depth == 8 ? 4 : 0;
		if (at->flow == FLOW_CALL && !is_local_call)
			return *depth % STACK_ALIGNMENT == 4 ? 4 : 0;
		if (at->flow == FLOW_TRAP || at->is_function ||
		    !x86_execute(architecture, &ahead, at,
				 is_local_call ? items[at->target].popped : 0))
			break;
	}
	return 0;
}

/*
 * Whether an instruction that loses the frame does so on purpose, so that the path was right up to
 * it: under a frame pointer, or just before a jump, as when a dynamic linker starts the program.
 */
static bool is_stack_switch(const struct tracer *tracer, const struct x86_instruction *instruction,
			    const struct x86_frame *frame)
{
	return x86_has_frame_pointer(tracer->architecture, frame) ||
	       (instruction->has_next && instruction[1].flow == FLOW_JUMP &&
		instruction[1].is_indirect);
}

static void execute(struct tracer *tracer, uint32_t index)
{
	const struct x86_instruction *instruction = &tracer->code->items[index];
	const struct x86_frame *frame = tracer->frames[index];
	struct x86_frame after = *frame;
	int popped = 0;

	switch (instruction->flow) {
	case FLOW_NEXT:
		break;
	case FLOW_JUMP:
		follow_jump(tracer, instruction, frame);
		if (!instruction->is_conditional)
			return;
		break;
	case FLOW_CALL:
		check_alignment(tracer, instruction, frame);
		add_function(tracer, instruction->target);
		popped = bytes_popped(tracer, index, frame);
		break;
	case FLOW_RETURN:
		tracer->evidence.is_contradicted |= !leave_function(tracer, frame);
		return;
	case FLOW_TRAP:
		return;
	case FLOW_OTHER:
		tracer->evidence.is_contradicted = true;
		return;
	}
	if (!x86_execute(tracer->architecture, &after, instruction, popped)) {
		tracer->evidence.is_contradicted |=
			after.depth[tracer->architecture->sp] != UNKNOWN_DEPTH ||
			!is_stack_switch(tracer, instruction, frame);
		return;
	}
	if (!equal_frames(&after, frame))
		frame = tracer_intern(tracer, &after);
	if (instruction->flow == FLOW_CALL)
		follow_call(tracer, index, frame);
	else if (instruction->has_next)
		follow_edge(tracer, index + 1, frame, false);
}

struct evidence trace(struct tracer *tracer, struct edge start, bool trusts_calls)
{
	tracer->trusts_calls = trusts_calls;
	tracer->evidence = (struct evidence){ 0 };
	tracer->pending.count = tracer->after_calls.count = 0;
	for (int kind = 0; kind < DEFERRED_KINDS; kind++)
		tracer->old_counts[kind] = tracer->deferred[kind].count;
	set_frame(tracer, start.index, start.frame);
	while (!tracer->evidence.is_contradicted) {
		if (!tracer->budget) {
			tracer->evidence.is_contradicted = true;
		} else if (tracer->pending.count) {
			struct edge edge = tracer->pending.items[--tracer->pending.count];

			tracer->budget--;
			if (tracer->frames[edge.index] == edge.frame)
				execute(tracer, edge.index);
		} else if (tracer->after_calls.count) {
			/*
			 * A label after a call waits until the jumps have been followed. If they
			 * have brought another frame, the call does not return.
			 */
			struct edge edge = tracer->after_calls.items[--tracer->after_calls.count];

			merge_into(tracer, edge.index, edge.frame);
		} else {
			break;
		}
	}
	return tracer->evidence;
}

bool trace_finish(struct tracer *tracer, bool commits)
{
	while (tracer->undo_log.count) {
		struct edge old = tracer->undo_log.items[--tracer->undo_log.count];

		if (commits)
			tracer->is_committed[old.index] = true;
		else
			tracer->frames[old.index] = old.frame;
	}
	for (int kind = 0; kind < DEFERRED_KINDS && !commits; kind++)
		tracer->deferred[kind].count = tracer->old_counts[kind];
	return commits;
}
