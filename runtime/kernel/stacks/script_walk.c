// SPDX-License-Identifier: GPL-2.0-or-later
/* The host of core/interpreters/: it gives walkers a task's memory, registers and native stack. */
#include <linux/uaccess.h>

#include "script_walk.h"
#include "interpreters.h"
#include "../../core/interpreters/walker.h"

static struct sp_script_walk *script_walk_of(struct sp_interp_walk *interp)
{
	return container_of(interp, struct sp_script_walk, interp);
}

bool sp_interp_host_read(struct sp_interp_walk *interp, void *to, sp_u64 address, sp_u32 size)
{
	const struct sp_user_walk *user = script_walk_of(interp)->user;

	if (user->other)
		return user->other->read(user->other->page_table, to, address, size);
	return sp_read_user(user->c, to, address, size);
}

/*
 * A frame takes a dozen scattered words, and a copy for each would cost several times the rest of
 * the walk. So these load them directly, without faults. See sp_is_address_space_loaded() for why
 * that is safe.
 */
bool sp_interp_host_gather(struct sp_interp_walk *interp, sp_u64 object, const sp_u16 *offsets,
			   sp_u32 count, sp_u64 *values)
{
	const char __user *from = u64_to_user_ptr(object);
	bool is_read = false;

	if (unlikely(!script_walk_of(interp)->user->reads_directly))
		return false;
	pagefault_disable();
	if (!user_read_access_begin(from, U16_MAX + sizeof(u64)))
		goto enable;
	for (size_t i = count; i--;)
		unsafe_get_user(values[i], (const u64 __user *)(from + offsets[i]), end);
	is_read = true;
end:
	user_read_access_end();
enable:
	pagefault_enable();
	return is_read;
}

sp_u32 sp_interp_host_follow(struct sp_interp_walk *interp, sp_u64 first,
			     const sp_u16 offsets[SP_INTERP_NODE_FIELDS], sp_interp_node *nodes,
			     sp_u32 limit)
{
	const size_t link = offsets[0], second = offsets[1], third = offsets[2], last = offsets[3];
	const char __user *from = u64_to_user_ptr(first);
	sp_interp_node *node = nodes;
	u64 next;

	BUILD_BUG_ON(SP_INTERP_NODE_FIELDS != 4);
	if (unlikely(!script_walk_of(interp)->user->reads_directly))
		return 0;
	pagefault_disable();
	for (; from && node < nodes + limit; node++, from = u64_to_user_ptr(next)) {
		if (!user_read_access_begin(from, U16_MAX + sizeof(u64)))
			break;
		unsafe_get_user(next, (const u64 __user *)(from + link), fault);
		unsafe_get_user((*node)[1], (const u64 __user *)(from + second), fault);
		unsafe_get_user((*node)[2], (const u64 __user *)(from + third), fault);
		unsafe_get_user((*node)[3], (const u64 __user *)(from + last), fault);
		user_read_access_end();
		(*node)[0] = next;
	}
	pagefault_enable();
	return node - nodes;
fault:
	user_read_access_end();
	pagefault_enable();
	return node - nodes;
}

/* The end of the words that must be compared. *shared is the digest of the last source. */
static __always_inline const struct sp_interp_word *words_end(const struct sp_interp_source *source,
							      u64 *shared)
{
	if (likely(source->shared == *shared))
		return source->own_end;
	*shared = source->shared;
	return source->end;
}

static noinline bool verify_by_copying(struct sp_interp_walk *interp,
				       const struct sp_placed_frame *frames, u32 count)
{
	u64 value, shared = 0;

	for (const struct sp_placed_frame *frame = frames; frame < frames + count; frame++) {
		const struct sp_interp_word *word, *end;

		if (!frame->source)
			continue;
		end = words_end(frame->source, &shared);
		for (word = sp_interp_words(frame->source); word < end; word++)
			if (--interp->budget < 0 ||
			    !sp_interp_host_read(interp, &value, word->address, sizeof(value)) ||
			    value != word->value)
				return false;
	}
	return true;
}

bool sp_interp_host_verify(struct sp_interp_walk *interp, const struct sp_placed_frame *frames,
			   sp_u32 count)
{
	const struct sp_placed_frame *frame = frames, *last = frames + count;
	u64 value, shared = 0;

	if (unlikely(!script_walk_of(interp)->user->reads_directly))
		return verify_by_copying(interp, frames, count);
	pagefault_disable();
	/* Each address has passed access_ok(), when it was first read. */
	if (!user_read_access_begin((const void __user *)PAGE_SIZE, TASK_SIZE_MAX - PAGE_SIZE))
		goto enable;
	for (; frame < last; frame++) {
		const struct sp_interp_word *word, *end;

		if (unlikely(!frame->source))
			continue;
		word = sp_interp_words(frame->source);
		end = words_end(frame->source, &shared);
		do {
#pragma GCC unroll 3
			for (u32 i = 0; i < SP_INTERP_WORD_GROUP; i++) {
				unsafe_get_user(value, (const u64 __user *)word[i].address,
						differs);
				if (unlikely(value != word[i].value))
					goto differs;
			}
			word += SP_INTERP_WORD_GROUP;
		} while (word < end);
	}
differs:
	user_read_access_end();
enable:
	pagefault_enable();
	return frame == last;
}

/* A native walk whose buffer is full stops with the registers of the next frame. */
static bool walk_to_level(struct sp_script_walk *scripts, u32 level)
{
	struct sp_unwind_walk *walk = &scripts->user->walk;
	enum sp_unwind_end end;

	walk->capacity = level;
	if (scripts->is_rewound && walk->depth <= level) {
		scripts->interp.budget -= level - walk->depth;
		end = sp_unwind_resume(walk);
	} else {
		scripts->interp.budget -= level;
		sp_rewind_user_walk(scripts->user);
		end = sp_unwind(walk);
	}
	scripts->is_rewound = end == SP_UNWIND_TOO_DEEP;
	return scripts->is_rewound;
}

bool sp_interp_host_register(struct sp_interp_walk *interp, sp_u32 level, sp_u32 number,
			     sp_u64 *value)
{
	struct sp_script_walk *scripts = script_walk_of(interp);
	struct sp_unwind_walk *walk = &scripts->user->walk;

	if (level == SP_INTERP_THIS_FRAME)
		return sp_unwind_frame_register(walk, number, scripts->is_interrupted, value);
	return walk_to_level(scripts, level) &&
	       sp_unwind_frame_register(walk, number, sp_interp_is_interrupted(interp, level),
					value);
}

static enum sp_unwind_end step_generated_code(struct sp_unwind_walk *walk, bool is_interrupted)
{
	const struct sp_unwind_architecture *architecture = &sp_unwind_architectures[walk->machine];
	struct sp_script_walk *scripts = container_of(walk, struct sp_user_walk, walk)->scripts;
	struct sp_interp_step step = { .pc = walk->registers[architecture->pc],
				       .sp = walk->registers[architecture->sp],
				       .is_interrupted = is_interrupted };

	scripts->is_interrupted = is_interrupted;
	if (!sp_interp_unwind(&scripts->interp, &step))
		return SP_UNWIND_NO_RULE;
	if (step.is_lost || !sp_unwind_set_caller(walk, step.pc, step.sp, step.fp))
		return SP_UNWIND_UNKNOWN_FRAME;
	return SP_UNWIND_CONTINUES;
}

static struct sp_script_walk *start(struct sp_user_walk *user)
{
	struct sp_script_walk *scripts = sp_script_walk_of(user->c);
	struct sp_interp_walk *interp = &scripts->interp;

	scripts->user = user;
	scripts->is_rewound = scripts->is_late = false;
	interp->c = user->c;
	interp->address_space = user->space.id;
	interp->thread_pointer =
		user->other ? user->other->thread_pointer : sp_thread_pointer(current);
	interp->native = (struct sp_native_stack){ .first = U32_MAX };
	sp_interp_begin(interp);
	user->scripts = scripts;
	return scripts;
}

void sp_note_interpreter(struct sp_user_walk *user, const struct sp_mapping *found)
{
	const struct sp_interpreter_table *table = found->object->tables[SP_TABLE_INTERPRETER];
	const struct sp_unwind_mapping mapping = { found->start, found->end, found->offset,
						   .object = found->object->number };
	struct sp_unwind_walk *walk = &user->walk;
	struct sp_script_walk *scripts;

	if (user->is_native_only || *table->refusal) {
		if (table->flags & SP_INTERPRETER_OMITS_FRAME_POINTER)
			user->distrusts_frame_pointer = true;
		if (!user->is_native_only && !(table->flags & SP_INTERPRETER_UNWIND_ONLY))
			sp_note_refused_interpreter(found->object);
		return;
	}
	scripts = user->scripts ?: start(user);
	scripts->interp.machine = walk->machine;
	scripts->interp.native.first = min(scripts->interp.native.first, walk->depth);
	sp_unwind_record_stack_pointers(walk, scripts->stack_pointers);
	sp_interp_note(&scripts->interp, table, &mapping);
	if (sp_interp_generates_code(table) && !walk->step_generated_code) {
		walk->step_generated_code = step_generated_code;
		scripts->is_late = user->has_generated_code;
	}
}

bool sp_keep_interpreter(struct sp_user_walk *user, const struct sp_mapping *found)
{
	const struct sp_interpreter_table *table = found->object->tables[SP_TABLE_INTERPRETER];

	/* One that generates code must be known during the walk. */
	if (user->kept_interpreter.object || *table->refusal || sp_interp_generates_code(table))
		return false;
	user->kept_interpreter = *found;
	return true;
}

void sp_expect_kept_interpreter(struct sp_user_walk *user)
{
	user->walk.depth = 0;
	sp_unwind_record_stack_pointers(&user->walk, sp_script_walk_of(user->c)->stack_pointers);
}

void sp_note_kept_interpreter(struct sp_user_walk *user)
{
	const u32 object = user->kept_interpreter.object->number;
	struct sp_unwind_walk *walk = &user->walk;
	u32 first = 0;

	while (first < walk->depth && walk->frames[first].object != object)
		first++;
	if (first < walk->depth)
		sp_note_interpreter(user, &user->kept_interpreter);
	if (user->scripts)
		user->scripts->interp.native.first = min(user->scripts->interp.native.first, first);
	else
		walk->stack_pointers = NULL;
}

/* For a stack that may be an interpreter's although it has no frame in one so far. */
static noinline void note_mapped_interpreters(struct sp_user_walk *user, bool generators_only)
{
	struct sp_mapping found[SP_INTERP_MAX_INSTANCES];
	const u32 count = sp_vma_cache_find_interpreters(user->space.id, found, ARRAY_SIZE(found));

	for (u32 i = 0; i < count; i++) {
		const struct sp_interpreter_table *table =
			found[i].object->tables[SP_TABLE_INTERPRETER];

		if (generators_only ? sp_interp_generates_code(table) : !*table->refusal)
			sp_note_interpreter(user, &found[i]);
	}
}

void sp_note_generated_code(struct sp_user_walk *user)
{
	if (READ_ONCE(sp_has_code_generators))
		note_mapped_interpreters(user, true);
}

void sp_rewalk_generated_code(struct sp_user_walk *user, struct sp_stack *stack)
{
	struct sp_unwind_walk *walk = &user->walk;

	if (!user->scripts || !user->scripts->is_late)
		return;
	stack->depth -= walk->depth;
	walk->depth = user->scripts->interp.native.first = 0;
	sp_rewind_user_walk(user);
	sp_unwind_record_stack_pointers(walk, user->scripts->stack_pointers);
	stack->end = sp_unwind(walk);
	stack->depth += walk->depth;
}

void sp_walk_scripts(struct sp_user_walk *user, u32 end)
{
	struct sp_unwind_walk *walk = &user->walk;
	struct sp_native_stack *native;

	if (end != SP_UNWIND_COMPLETE && READ_ONCE(sp_has_interpreters))
		note_mapped_interpreters(user, false);
	if (!user->scripts)
		return;
	native = &user->scripts->interp.native;
	native->frames = walk->frames;
	native->addresses = walk->addresses;
	native->stack_pointers = user->scripts->stack_pointers;
	native->depth = walk->depth;
	native->is_complete = end == SP_UNWIND_COMPLETE;
	sp_interp_run(&user->scripts->interp);
}

/* Generated code has no name of its own, so the script frame that it runs takes its place. */
static u32 fuse_generated_frames(struct sp_unwind_frame *frames, u64 *addresses, u32 depth)
{
	u32 kept = 0;

	for (u32 i = 0; i < depth; i++) {
		if (kept && frames[kept - 1].flags == SP_FRAME_SCRIPT && !frames[i].object &&
		    !(frames[i].flags & SP_FRAME_SCRIPT)) {
			frames[kept - 1].flags |= SP_FRAME_GENERATED;
			continue;
		}
		frames[kept] = frames[i];
		addresses[kept++] = addresses[i];
	}
	return kept;
}

void sp_merge_script_frames(struct sp_user_walk *user, struct sp_stack *stack)
{
	struct sp_interp_walk *interp = &user->scripts->interp;
	struct sp_unwind_walk *walk = &user->walk;
	u32 depth = sp_interp_merge(interp, walk->frames, walk->addresses);

	if (user->has_generated_code)
		depth = fuse_generated_frames(walk->frames, walk->addresses, depth);
	stack->depth += depth - interp->native.depth;
	stack->has_script_frames = true;
	stack->missing = interp->missing;
	if (unlikely(interp->shortened_names))
		sp_count_shortened_names(interp->shortened_names);
	/* A walk that finds no interpreter need then reset nothing. */
	walk->stack_pointers = NULL;
	walk->step_generated_code = NULL;
	user->scripts = NULL;
}
