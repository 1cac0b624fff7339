// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the walker of each interpreter in a stack, and merges their frames with the native ones. */
#include "walker.h"

/* In reads. It is enough to describe 512 new frames, or one at the end of a 200 kB line table. */
#define BUDGET 32768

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
	return !*table->refusal && walkers[table->interpreter]->unwind;
}

void sp_interp_begin(struct sp_interp_walk *walk)
{
	walk->instance_count = walk->frame_count = walk->placed_count = 0;
	walk->missing = walk->shortened_names = 0;
	walk->budget = BUDGET;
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
		walk->instance_count++;
	}
}

static void select_instance(struct sp_interp_walk *walk, const struct sp_interp_instance *instance)
{
	walk->instance = instance;
	walk->walker = walkers[instance->table->interpreter];
	walk->layout = instance->table->layout;
	walk->scope = walk->address_space * SP_INTERPRETER_NUMBERS + instance->table->interpreter;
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
			  !walk->failure;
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

void sp_interp_run(struct sp_interp_walk *walk)
{
	/* Walking the native stack again, for registers, may note more. Those are too late. */
	const sp_u32 count = walk->instance_count;

	for (sp_u32 i = 0; i < count; i++) {
		select_instance(walk, &walk->instances[i]);
		walk->next_level = 0;
		walk->last_site = NULL;
		walk->last_shared = 0;
		walk->walker->walk(walk);
		finish_instance(walk);
		walk->instances[i].end = walk->frame_count;
	}
	walk->instance_count = count;
}

/* The frames of one interpreter that are yet to be merged. */
struct run {
	const struct sp_placed_frame *start, *end;
};

static struct run *outermost_run(struct run *runs, sp_u32 count)
{
	struct run *found = NULL;

	for (struct run *run = runs; run < runs + count; run++)
		if (run->end > run->start && (!found || run->end[-1].level >= found->end[-1].level))
			found = run;
	return found;
}

/* From the outermost frame inwards, so that no native frame is overwritten before it has moved. */
sp_u32 sp_interp_merge(struct sp_interp_walk *walk, struct sp_unwind_frame *frames,
		       sp_u64 *addresses)
{
	struct run runs[SP_INTERP_MAX_INSTANCES], *run;
	sp_size from = walk->native.depth, to = from + walk->frame_count;
	sp_u64 address = 0;

	for (sp_u32 i = 0; i < walk->instance_count; i++)
		runs[i] = (struct run){ i ? runs[i - 1].end : walk->frames,
					walk->frames + walk->instances[i].end };
	while ((run = outermost_run(runs, walk->instance_count))) {
		const struct sp_placed_frame *placed = run->end;
		const sp_u32 level = placed[-1].level;

		while (from > level) {
			frames[--to] = frames[--from];
			addresses[to] = address = addresses[from];
		}
		do {
			placed--;
			frames[--to] = (struct sp_unwind_frame){ placed->offset, 0, placed->flags };
			addresses[to] = address;
			if (sp_unlikely(placed->flags & SP_FRAME_MISSING))
				walk->missing |= 1U << sp_missing_cause_of(&frames[to]);
		} while (placed > run->start && placed[-1].level == level);
		run->end = placed;
	}
	return walk->native.depth + walk->frame_count;
}
