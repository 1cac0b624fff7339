// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A run that finds no interpreter allocates nothing for script frames. The first table does, in
 * staprun's command; handlers see the result through the object that is published afterwards.
 */
#include <linux/sizes.h>
#include <linux/slab.h>

#include "interpreters.h"
#include "../kvalloc.h"
#include "../../core/context.h"

#define MAX_CACHE_BYTES SZ_16M
#define CACHE_DIVISOR 8 /* the cache takes at most this fraction of MAXMEMORY */

#define CAUSE(name, cause, remedy)                                                                 \
	{                                                                                          \
		"[missing: " name "]", name, cause, remedy                                         \
	}

static const struct {
	const char *marker, *name, *cause, *remedy;
} causes[SP_MISSING_CAUSES] = {
	[SP_MISSING_UNREADABLE] = CAUSE(
		"not-resident", "the interpreter's memory could not be read",
		"only a process probe in that task can page it in; keep the program out of swap"),
	[SP_MISSING_INVALID] = CAUSE(
		"bad-state", "the interpreter's data was inconsistent",
		"a few samples come halfway through a change; if there are many, it is corrupt or a modified build"),
	[SP_MISSING_NO_STATE] = CAUSE(
		"no-state",
		"the interpreter was running code that the thread's state does not list",
		"a library that switches stacks, such as greenlet, hides the frames outside its coroutine"),
	[SP_MISSING_TOO_DEEP] = CAUSE("too-deep", "there were more than MAXBACKTRACE",
				      "raise it with -DMAXBACKTRACE=N"),
	[SP_MISSING_TOO_LARGE] = CAUSE(
		"too-large", "they would take too long to read",
		"look for a cycle of frames, a huge function or tens of thousands of threads"),
	[SP_MISSING_NO_MEMORY] = CAUSE("no-memory", "there was no memory for their names",
				       "raise -DMAXMEMORY, which is in kilobytes"),
};

bool sp_has_interpreters __read_mostly, sp_has_code_generators __read_mostly;

static struct sp_script_walk **walks;
static struct sp_cached_site **cache_slots;

static atomic64_t missing_counts[SP_MISSING_CAUSES], shortened_count;
static u32 refused_objects[SP_INTERPRETER_NUMBERS]; /* the latest of each in a stack */

static struct sp_script_walk *create_walk(u32 depth)
{
	const size_t size = sizeof(struct sp_script_walk) + (depth + 1) * sizeof(u64) +
			    sp_script_frame_room(depth) * sizeof(struct sp_placed_frame);
	struct sp_script_walk *walk = sp_allocate_gently(size);

	if (!walk)
		return NULL;
	memset(walk, 0, size);
	walk->stack_pointers = (u64 *)(walk + 1);
	walk->interp.frames = (struct sp_placed_frame *)(walk->stack_pointers + depth + 1);
	walk->interp.capacity = depth;
	return walk;
}

void sp_interpreters_close(void)
{
	for (u32 i = 0; walks && i < sp_context_count(); i++)
		kvfree(walks[i]);
	kvfree(walks);
	kvfree(cache_slots);
	walks = NULL;
	cache_slots = NULL;
}

static bool allocate(void)
{
	walks = kvcalloc(sp_context_count(), sizeof(void *), GFP_KERNEL);
	cache_slots = kvcalloc(SP_INTERP_CACHE_SLOTS, sizeof(void *), GFP_KERNEL);
	if (!walks || !cache_slots)
		return false;
	for (u32 i = 0; i < sp_context_count(); i++) {
		walks[i] = create_walk(max(sp_script.limits.backtrace, 1U));
		if (!walks[i])
			return false;
	}
	sp_interp_cache_open(cache_slots,
			     min_t(u64, MAX_CACHE_BYTES, sp_script.limits.memory / CACHE_DIVISOR));
	return true;
}

bool sp_interpreters_admit(const struct sp_interpreter_table *table)
{
	if (sp_interp_generates_code(table))
		WRITE_ONCE(sp_has_code_generators, true);
	if (*table->refusal)
		return true;
	if (!sp_has_interpreters && !allocate()) {
		sp_interpreters_close();
		sp_report_warning("the kernel has too little free memory for %s's frames\n"
				  "  hint: lower -DMAXBACKTRACE",
				  sp_interpreter_title(table->interpreter));
		return false;
	}
	/* Pairs with sp_interpreters_collect(). */
	smp_store_release(&sp_has_interpreters, true);
	return true;
}

void sp_interpreters_collect(void)
{
	/* Pairs with sp_interpreters_admit(). */
	if (smp_load_acquire(&sp_has_interpreters))
		sp_interp_cache_collect();
}

struct sp_script_walk *sp_script_walk_of(const struct sp_context *c)
{
	return walks[c->index];
}

void sp_count_missing_frames(u32 mask)
{
	for (; mask; mask &= mask - 1)
		atomic64_inc(&missing_counts[__ffs(mask)]);
}

void sp_count_shortened_names(u32 count)
{
	atomic64_add(count, &shortened_count);
}

void sp_note_refused_interpreter(const struct sp_object *object)
{
	const struct sp_interpreter_table *table = object->tables[SP_TABLE_INTERPRETER];

	if (READ_ONCE(refused_objects[table->interpreter]) != object->number)
		WRITE_ONCE(refused_objects[table->interpreter], object->number);
}

void sp_interpreters_mark_objects(void)
{
	for (u32 i = 0; i < SP_INTERPRETER_NUMBERS; i++)
		sp_object_mark(sp_object(READ_ONCE(refused_objects[i])));
}

static void report_refusal(const struct sp_object *object)
{
	const struct sp_interpreter_table *table = sp_object_table(object, SP_TABLE_INTERPRETER);

	if (table)
		sp_report_warning(
			"backtraces through %s, which is %s%s%s, have no script frames because %s\n"
			"  hint: the manual's page on interpreters lists the builds that work; --no-script-frames ends this warning",
			sp_object_path(object), sp_interpreter_title(table->interpreter),
			*table->release ? " " : "", table->release, table->refusal);
}

void sp_interpreters_report(void)
{
	s64 count;

	for (u32 i = 0; i < SP_INTERPRETER_NUMBERS; i++)
		if (refused_objects[i])
			report_refusal(sp_object(refused_objects[i]));
	for (u32 i = 0; i < SP_MISSING_CAUSES; i++) {
		count = atomic64_read(&missing_counts[i]);
		if (count)
			sp_report_warning("%lld %s script frames because %s [%s]\n  hint: %s",
					  count, count == 1 ? "backtrace lacks" : "backtraces lack",
					  causes[i].cause, causes[i].name, causes[i].remedy);
	}
	count = atomic64_read(&shortened_count);
	if (count)
		sp_report_warning(
			"%lld %s in script frames reached the limit of %d bytes, and %s in \"...\"",
			count, count == 1 ? "name" : "names", SP_INTERP_TEXT_SIZE,
			count == 1 ? "ends" : "end");
}

void sp_name_script_frame(const struct sp_unwind_frame *frame, u64 address,
			  struct sp_named_frame *named)
{
	const struct sp_script_frame *names = sp_script_frame_of(frame);
	const char *file = names ? names->names + strlen(names->names) + 1 : "";

	*named = (struct sp_named_frame){
		.kind = SP_KIND_SCRIPT,
		.address = address,
		.function = names ? names->names : causes[sp_missing_cause_of(frame)].marker,
		.object = sp_interpreter_language(sp_interpreter_of(frame)),
		.file = *file ? file : NULL,
		.line = names ? names->line : 0,
	};
}

void sp_send_script_frame(struct sp_context *c, u32 type, const struct sp_named_frame *named,
			  u32 slot)
{
	const char *const names[] = { named->object, named->function, named->file ?: "" };
	size_t size = sizeof(struct sp_script_frame_record);
	struct sp_script_frame_record *record;
	char *next;

	for (u32 i = 0; i < ARRAY_SIZE(names); i++)
		size += strlen(names[i]) + 1;
	record = sp_stage_record(c, type, size);
	*record = (struct sp_script_frame_record){ named->address, named->line, slot };
	next = record->names;
	for (u32 i = 0; i < ARRAY_SIZE(names); i++) {
		size = strlen(names[i]) + 1;
		next = memcpy(next, names[i], size) + size;
	}
}
