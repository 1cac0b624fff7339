// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the walker of each interpreter in a stack, and merges their frames with the native ones. */
#include "walker.h"

#define WALKER(number, name, language, title) [number] = &sp_##name##_walker,

static const struct sp_interp_walker *const walkers[SP_INTERPRETER_NUMBERS] = { SP_INTERPRETERS(
	WALKER) };

const char *sp_interp_check_table(const void *bytes, sp_size size)
{
	const struct sp_interpreter_table *table = bytes;
	const char *fault = sp_interpreter_table_check(bytes, size);

	if (fault || *table->refusal)
		return fault;
	return size - sizeof(*table) < walkers[table->interpreter]->layout_size
		       ? "its layout is too short"
		       : NULL;
}

bool sp_interp_generates_code(const struct sp_interpreter_table *table)
{
	return table->flags & SP_INTERPRETER_OMITS_FRAME_POINTER ||
	       (!*table->refusal && walkers[table->interpreter]->unwind);
}

void sp_interp_begin(struct sp_interp_walk *walk)
{
	walk->instance_count = walk->frame_count = walk->placed_count = 0;
	walk->missing = walk->shortened_names = 0;
	walk->budget = SP_INTERP_BUDGET;
	walk->is_describing = false;
	walk->instance = NULL;
}

static bool find_bias(const struct sp_interpreter_table *table,
		      const struct sp_unwind_mapping *mapping, sp_u64 *bias)
{
	const sp_u64 end = mapping->offset + (mapping->end - mapping->start);

	for (sp_u32 i = 0; i < SP_INTERPRETER_SEGMENTS; i++) {
		const struct sp_interpreter_segment *segment = &table->segments[i];

		if (segment->offset < end &&
		    mapping->offset < (sp_u64)segment->offset + segment->size) {
			*bias = mapping->start - mapping->offset + segment->offset -
				segment->address;
			return true;
		}
	}
	return false;
}

void sp_interp_note(struct sp_interp_walk *walk, const struct sp_interpreter_table *table,
		    const struct sp_unwind_mapping *mapping)
{
	struct sp_interp_instance *instance = walk->instances;

	for (; instance < walk->instances + walk->instance_count; instance++)
		if (instance->object == mapping->object)
			return;
	if (walk->instance_count == SP_INTERP_MAX_INSTANCES) {
		walk->missing |= 1U << SP_MISSING_TOO_LARGE;
	} else if (find_bias(table, mapping, &instance->bias)) {
		instance->table = table;
		instance->object = mapping->object;
		walk->states[walk->instance_count++][0] = 0;
	}
}

static void select_instance(struct sp_interp_walk *walk, const struct sp_interp_instance *instance)
{
	walk->instance = instance;
	walk->walker = walkers[instance->table->interpreter];
	walk->layout = instance->table->layout;
	/* The factor keeps forked processes, whose addresses are alike, in different slots. */
	walk->scope =
		(walk->address_space * SP_INTERPRETER_NUMBERS + instance->table->interpreter) *
		0x2545f4914f6cdd1d;
	walk->failure = SP_MISSING_NONE;
}

/* A walker that asks for a register walks the native stack again, so this can run inside one. */
bool sp_interp_unwind(struct sp_interp_walk *walk, struct sp_interp_step *step)
{
	const struct sp_interp_instance *interrupted = walk->instance;
	bool is_done = false;

	for (sp_u32 i = 0; i < walk->instance_count && !is_done; i++) {
		struct sp_interp_step caller = *step;

		select_instance(walk, &walk->instances[i]);
		is_done = walk->walker->unwind && walk->walker->unwind(walk, &caller) &&
			  (caller.is_lost || !walk->failure);
		if (is_done)
			*step = caller;
	}
	if (interrupted)
		select_instance(walk, interrupted);
	walk->instance = interrupted;
	return is_done;
}

/* Places what the walker has left, and marks the frames that it did not get to. */
static void finish_instance(struct sp_interp_walk *walk)
{
	sp_u32 level = sp_interp_next_loop(walk, walk->next_level);

	if (sp_interp_pending(walk) || walk->failure) {
		sp_interp_place(walk, level);
		if (!walk->failure)
			level = sp_interp_next_loop(walk, walk->next_level);
	}
	/* A loop in its prologue or epilogue has nothing to run. */
	if (!walk->failure && sp_interp_is_interrupted(walk, level))
		level = sp_interp_next_loop(walk, level + 1);
	if (level < walk->native.depth)
		sp_interp_fail(walk, SP_MISSING_NO_STATE);
	if (walk->failure) {
		walk->frames[walk->frame_count++] = sp_interp_marker(walk, walk->failure);
		sp_interp_place(walk, level);
	}
}

static void run_walker(struct sp_interp_walk *walk, bool trusts_cache)
{
	sp_interp_start_over(walk);
	walk->failure = SP_MISSING_NONE;
	walk->trusting_limit = trusts_cache ? walk->capacity : 0;
	walk->walker->walk(walk);
}

void sp_interp_run(struct sp_interp_walk *walk)
{
	/* Walking the native stack again, for registers, may note more. Those are too late. */
	const sp_u32 count = walk->instance_count;

	for (sp_u32 i = 0; i < count; i++) {
		const sp_u32 first = walk->frame_count;

		walk->instances[i].end = first;
		if (walk->instances[i].table->flags & SP_INTERPRETER_UNWIND_ONLY)
			continue;
		select_instance(walk, &walk->instances[i]);
		walk->loops_end = walk->native.depth;
		run_walker(walk, true);
		if (!sp_interp_host_verify(walk, walk->frames + first, walk->frame_count - first))
			run_walker(walk, false);
		finish_instance(walk);
		walk->instances[i].end = walk->frame_count;
	}
	walk->instance_count = count;
}

/* The frames of one interpreter that are yet to be merged. */
struct run {
	const struct sp_placed_frame *start, *end;
};

/* Where a merge has got to. It goes inwards, so that no native frame is overwritten too early. */
struct merge {
	struct sp_unwind_frame *frames;
	sp_u64 *addresses;
	sp_size from, to;
	sp_u32 missing;
};

/* Merges a run from its end, down to level `floor`. Returns the last that it took. */
static const struct sp_placed_frame *merge_run(struct merge *merge, struct run run, sp_u64 floor,
					       sp_u32 native_depth)
{
	const struct sp_placed_frame *placed = run.end;
	struct sp_unwind_frame *const frames = merge->frames, *frame = frames + merge->to;
	sp_u64 *const addresses = merge->addresses, *address = addresses + merge->to;
	sp_size from = merge->from;

	while (placed > run.start && placed[-1].level >= floor) {
		const struct sp_placed_frame *first = placed - placed[-1].count;
		const sp_size level = placed[-1].level;
		sp_u64 host;

		while (from > level) {
			*--frame = frames[--from];
			*--address = addresses[from];
		}
		host = level < native_depth ? *address : 0;
		do {
			const sp_u64 offset = (--placed)->offset;

			*--frame = (struct sp_unwind_frame){ offset, 0, SP_FRAME_SCRIPT };
			*--address = host;
			if (sp_unlikely(offset < SP_INTERP_MARKERS)) {
				frame->flags |= SP_FRAME_MISSING;
				merge->missing |= 1U << sp_missing_cause_of(frame);
			}
		} while (placed > first);
	}
	merge->from = from;
	merge->to = frame - frames;
	return placed;
}

/* NULL if all are empty. *floor is the level down to which that run has the outermost frames. */
static struct run *outermost_run(struct run *runs, sp_u32 count, sp_u64 *floor)
{
	struct run *found = NULL;

	*floor = 0;
	for (struct run *run = runs; run < runs + count; run++) {
		const struct run *inner = run;

		if (run->end == run->start)
			continue;
		if (!found || run->end[-1].level >= found->end[-1].level) {
			inner = found;
			found = run;
		}
		if (inner && inner->end[-1].level > *floor)
			*floor = inner->end[-1].level;
	}
	return found;
}

static __attribute__((__noinline__)) void merge_several(const struct sp_interp_walk *walk,
							struct merge *merge)
{
	struct run runs[SP_INTERP_MAX_INSTANCES], *run;
	sp_u64 floor;

	for (sp_u32 i = 0; i < walk->instance_count; i++)
		runs[i] = (struct run){ i ? runs[i - 1].end : walk->frames,
					walk->frames + walk->instances[i].end };
	while ((run = outermost_run(runs, walk->instance_count, &floor)))
		run->end = merge_run(merge, *run, floor, walk->native.depth);
}

sp_u32 sp_interp_merge(struct sp_interp_walk *walk, struct sp_unwind_frame *frames,
		       sp_u64 *addresses)
{
	const sp_u32 depth = walk->native.depth + walk->frame_count;
	struct merge merge = { frames, addresses, walk->native.depth, depth, 0 };

	if (sp_likely(walk->instance_count == 1))
		merge_run(&merge, (struct run){ walk->frames, walk->frames + walk->frame_count }, 0,
			  walk->native.depth);
	else
		merge_several(walk, &merge);
	walk->missing |= merge.missing;
	return depth;
}
