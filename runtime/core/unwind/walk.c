// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walker's main loop. Nearly every frame is simple: a return address in the same mapping as its
 * callee, with an SP_RULE_FROM_SP or SP_RULE_FROM_FP rule. walk_simple_frames() is the fast path
 * for runs of those, and walk_any_frame() handles the rest, one at a time.
 */
#include "step.h"

#define CACHE_WAYS 4
#define X86_ENOSYS 38

static const struct sp_unwind_rule frame_pointer_rule = { .kind = SP_RULE_FRAME_POINTER };
static const struct sp_unwind_rule no_rule = { .kind = SP_RULE_NONE };

/* A table covers less than 4 GB of its file, so its ID and an offset fit in one word. */
static inline sp_u64 cache_key(const struct sp_unwind_mapping *mapping, sp_u64 offset)
{
	return ((sp_u64)mapping->table_id << 32) + offset;
}

/* See sp_unwind_cache.strides. */
static sp_u16 stride_of(const struct sp_unwind_rule *rule)
{
	bool is_simple = rule->kind == SP_RULE_FROM_SP && rule->return_slot == -1;

	return is_simple && rule->offset == (sp_u16)rule->offset ? rule->offset : 0;
}

static void move_entry(struct sp_unwind_cache *cache, sp_size from, sp_size to)
{
	cache->keys[to] = cache->keys[from];
	cache->rules[to] = cache->rules[from];
	cache->strides[to] = cache->strides[from];
}

/*
 * The cache's slow path: searches the other ways of the set, and on a miss looks up the table. The
 * displaced entry moves to a free way, so that a deep stack's rules do not evict each other.
 */
static SP_NOINLINE sp_size cache_slow_path(struct sp_unwind_walk *walk, sp_size index, sp_u64 key)
{
	struct sp_unwind_cache *cache = walk->cache;

	for (sp_size way = 1; way < CACHE_WAYS; way++)
		if (cache->keys[index ^ way] == key)
			return index ^ way;
	for (sp_size way = 1; way < CACHE_WAYS && cache->keys[index]; way++) {
		if (!cache->keys[index ^ way]) {
			move_entry(cache, index, index ^ way);
			break;
		}
	}
	cache->keys[index] = key;
	cache->rules[index] = sp_unwind_table_find(walk->mapping.table, (sp_u32)key);
	cache->strides[index] = stride_of(cache->rules[index]);
	return index;
}

/* The index of the rule in the cache, which is filled on a miss. */
static SP_ALWAYS_INLINE sp_size cache_index(struct sp_unwind_walk *walk,
					    const struct sp_unwind_cache *cache, sp_u64 key)
{
	const sp_size index = (sp_u32)key * 0x9e3779b1U / (~0U / SP_UNWIND_CACHE_SIZE + 1);

	return sp_likely(cache->keys[index] == key) ? index : cache_slow_path(walk, index, key);
}

static SP_ALWAYS_INLINE void note_saved_fp(struct sp_unwind_walk *walk,
					   const struct sp_unwind_rule *rule, sp_u32 fp,
					   sp_long word_size, sp_u64 cfa)
{
	if (rule->fp_slot) {
		walk->registers[fp] = cfa + rule->fp_slot * word_size;
		walk->in_memory |= 1ULL << fp;
	}
}

/* The caller logs the frame. `fp` and `word_size` are constants where speed matters. */
static SP_ALWAYS_INLINE enum sp_unwind_end step_by_slots(struct sp_unwind_walk *walk,
							 const struct sp_unwind_rule *rule,
							 sp_u32 fp, sp_long word_size, sp_u64 *pc,
							 sp_u64 *sp)
{
	const bool from_fp = rule->kind == SP_RULE_FROM_FP;
	sp_u64 cfa = *sp;

	if (from_fp) {
		cfa = walk->registers[fp];
		if (walk->in_memory & 1ULL << fp) {
			if (sp_unwind_read_word(walk, cfa, word_size, &cfa))
				return SP_UNWIND_UNREADABLE;
		} else if (walk->unknown & 1ULL << fp) {
			return SP_UNWIND_BAD_FRAME;
		}
	}
	cfa = sp_unwind_wrap(cfa + rule->offset, word_size);
	if (sp_unlikely(cfa <= *sp) && (!from_fp || ++walk->descents > SP_UNWIND_MAX_DESCENTS))
		return SP_UNWIND_BAD_FRAME;
	*sp = cfa;
	note_saved_fp(walk, rule, fp, word_size, cfa);
	return sp_unwind_read_word(walk, cfa + rule->return_slot * word_size, word_size, pc);
}

/*
 * Records and unwinds consecutive simple frames. Logging every frame is cheaper than testing
 * whether it saves a register, and one limit then protects both the log and the frame buffer.
 */
static SP_ALWAYS_INLINE enum sp_unwind_end walk_simple_frames(struct sp_unwind_walk *walk,
							      sp_u32 pc_number, sp_u32 sp_number,
							      sp_u32 fp, sp_u32 word_size,
							      sp_u64 tag_bits)
{
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	const sp_u64 to_offset = mapping->offset - mapping->start;
	const sp_u64 to_key = cache_key(mapping, to_offset - 1);
	const struct sp_unwind_cache *cache = walk->cache;
	const sp_u32 frame_room = walk->capacity - walk->depth;
	const sp_u32 log_room = SP_UNWIND_LOG_SIZE - walk->log_length;
	struct sp_unwind_frame *frame = walk->frames + walk->depth;
	sp_u64 *address = walk->addresses + walk->depth;
	struct sp_unwind_log_entry *log = walk->log + walk->log_length;
	const sp_u64 *limit = address + (frame_room < log_room ? frame_room : log_room);
	sp_u64 pc = walk->registers[pc_number], sp = walk->registers[sp_number];
	enum sp_unwind_end end = SP_UNWIND_CONTINUES;

	while (sp_likely(!end && pc > mapping->start && pc < mapping->end && address < limit)) {
		const sp_size index = cache_index(walk, cache, pc + to_key);
		const struct sp_unwind_rule *rule = cache->rules[index];
		const sp_u64 stride = cache->strides[index];

		*frame = (struct sp_unwind_frame){ pc + to_offset, mapping->object, 0 };
		*address = pc;
		/* A 32-bit sp could wrap around, so it goes through step_by_slots(). */
		if (sp_likely(stride && word_size == 8)) {
			sp += stride;
			note_saved_fp(walk, rule, fp, word_size, sp);
			end = sp_unwind_read_word(walk, sp - word_size, word_size, &pc);
		} else if (rule->kind == SP_RULE_FROM_FP || rule->kind == SP_RULE_FROM_SP) {
			end = step_by_slots(walk, rule, fp, word_size, &pc, &sp);
		} else {
			break;
		}
		pc &= ~tag_bits;
		*log++ = (struct sp_unwind_log_entry){ sp, rule };
		frame++;
		address++;
	}
	walk->depth = frame - walk->frames;
	walk->log_length = log - walk->log;
	walk->registers[pc_number] = pc;
	walk->registers[sp_number] = sp;
	return end;
}

/* Not inlined, so that the compiler can give the loop all the CPU's registers. */
static SP_NOINLINE enum sp_unwind_end walk_simple_x86_64_frames(struct sp_unwind_walk *walk)
{
	return walk_simple_frames(walk, SP_X86_64_IP, SP_X86_64_SP, SP_X86_64_BP, 8, 0);
}

static SP_NOINLINE enum sp_unwind_end walk_other_simple_frames(struct sp_unwind_walk *walk)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);

	return walk_simple_frames(walk, architecture->pc, architecture->sp, architecture->fp,
				  architecture->word_size, walk->tag_bits);
}

static enum sp_unwind_end find_mapping(struct sp_unwind_walk *walk, sp_u64 address)
{
	struct sp_unwind_mapping *mapping = &walk->mapping;
	struct sp_unwind_mapping *previous = &walk->previous_mapping;

	/* Stacks tend to go back and forth between two objects. */
	if (address < previous->end && address >= previous->start) {
		const struct sp_unwind_mapping left = *mapping;

		*mapping = *previous;
		*previous = left;
		return SP_UNWIND_CONTINUES;
	}
	if (mapping->end)
		*previous = *mapping;

	enum sp_unwind_end end = sp_unwind_host_mapping(walk, address);

	if (end) {
		*mapping = (struct sp_unwind_mapping){ 0 };
	} else if (mapping->table && (mapping->table->machine != walk->machine ||
				      (mapping->offset + (mapping->end - mapping->start)) >> 32)) {
		mapping->table = NULL;
	}
	return end;
}

/* Finds the pc's mapping, after restoring a return address that a return probe has replaced. */
static enum sp_unwind_end locate(struct sp_unwind_walk *walk, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	sp_u64 *pc = &walk->registers[architecture->pc];
	enum sp_unwind_end end = SP_UNWIND_CONTINUES;

	if (*pc < mapping->start || *pc >= mapping->end)
		end = find_mapping(walk, *pc);
	if (!mapping->object) {
		sp_u64 slot = walk->registers[architecture->sp] - architecture->word_size;
		sp_u64 original = sp_unwind_host_return_address(walk, *pc, slot);

		if (original != *pc) {
			*pc = original;
			end = find_mapping(walk, original);
		}
	}
	/* A call that never returns can be the very last instruction of a mapping. */
	if (!interrupted && (end ? end == SP_UNWIND_BAD_ADDRESS : *pc == mapping->start))
		end = find_mapping(walk, *pc - 1);
	return end;
}

/* Until a system call has a result, the kernel keeps -ENOSYS in ax, which is register 0. */
static bool is_in_x86_system_call(const struct sp_unwind_walk *walk)
{
	return !walk->depth && !sp_unwind_architecture(walk)->link &&
	       (int)walk->registers[SP_X86_64_AX] == -X86_ENOSYS;
}

/* NULL if the object has no table. */
static const struct sp_unwind_rule *choose_rule(struct sp_unwind_walk *walk, sp_u64 offset,
						bool interrupted)
{
	const struct sp_unwind_mapping *mapping = &walk->mapping;

	if (!mapping->object)
		return mapping->end ? &frame_pointer_rule : &no_rule;
	if (!mapping->table)
		return NULL;

	const struct sp_unwind_rule *rule = walk->cache->rules[cache_index(
		walk, walk->cache, cache_key(mapping, offset - !interrupted))];

	/* During rt_sigreturn the pc is just past the trampoline, perhaps at another function. */
	if (interrupted && (rule->kind == SP_RULE_NONE || is_in_x86_system_call(walk))) {
		const struct sp_unwind_rule *before =
			sp_unwind_table_find(mapping->table, offset - 1);

		if (before->kind == SP_RULE_SIGNAL)
			return before;
	}
	return rule;
}

static enum sp_unwind_end step_and_log(struct sp_unwind_walk *walk,
				       const struct sp_unwind_rule *rule)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *sp = &walk->registers[architecture->sp];
	enum sp_unwind_end end =
		step_by_slots(walk, rule, architecture->fp, architecture->word_size,
			      &walk->registers[architecture->pc], sp);

	if (sp_unlikely(walk->log_length == SP_UNWIND_LOG_SIZE))
		sp_unwind_apply_log(walk);
	walk->log[walk->log_length++] = (struct sp_unwind_log_entry){ *sp, rule };
	return end;
}

static enum sp_unwind_end step(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule,
			       bool interrupted)
{
	const struct sp_unwind_operation *operations;

	walk->flags = 0;
	walk->followed_generated_record = false;
	switch (rule->kind) {
	case SP_RULE_FROM_SP:
	case SP_RULE_FROM_FP:
		return step_and_log(walk, rule);
	case SP_RULE_SIGNAL:
		walk->frames[walk->depth - 1].flags |= SP_FRAME_SIGNAL | SP_FRAME_EXACT;
		walk->flags = SP_FRAME_EXACT;
		__attribute__((__fallthrough__));
	case SP_RULE_PROGRAM:
		operations = SP_UNWIND_PART(walk->mapping.table, operations);
		return sp_unwind_run_program(walk, operations + rule->offset);
	case SP_RULE_OUTERMOST:
		return SP_UNWIND_COMPLETE;
	case SP_RULE_UNUSABLE:
		return SP_UNWIND_BAD_FRAME;
	case SP_RULE_CANNOT_UNWIND:
		return SP_UNWIND_CANNOT_UNWIND;
	default:
		if (walk->step_generated_code && rule == &frame_pointer_rule) {
			const enum sp_unwind_end end = walk->step_generated_code(walk, interrupted);

			if (end != SP_UNWIND_NO_RULE)
				return end;
		}
		walk->flags = SP_FRAME_BY_FRAME_POINTER;
		walk->unverified = SP_UNWIND_NO_RULE;
		return sp_unwind_without_rule(walk, rule->kind, interrupted);
	}
}

/* step(), for a machine whose calls leave the return address in a link register. */
static enum sp_unwind_end step_with_link(struct sp_unwind_walk *walk,
					 const struct sp_unwind_rule *rule, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *pc = &walk->registers[architecture->pc];
	enum sp_unwind_end end;

	if (walk->sp_is_lower_bound && !sp_unwind_recover_sp(walk, rule))
		return SP_UNWIND_NO_RULE;
	walk->sp_is_lower_bound = false;
	if (rule->holds_at_calls_only && interrupted && !sp_unwind_is_in_system_call(walk, *pc)) {
		walk->frames[walk->depth - 1].flags |= SP_FRAME_MAYBE_PROLOGUE;
		walk->unverified = SP_UNWIND_IN_PROLOGUE;
	}
	end = step(walk, rule, interrupted);
	*pc &= ~walk->tag_bits;
	/* The call has overwritten the caller's own link register. */
	if (rule->kind != SP_RULE_SIGNAL) {
		walk->unknown |= 1ULL << architecture->link;
		walk->in_memory &= ~(1ULL << architecture->link);
	}
	return end && walk->unverified ? walk->unverified : end;
}

/*
 * Checks the pc that a heuristic step found. It must follow a call, with two exceptions. The kernel
 * and language runtimes push the addresses of signal trampolines and outermost frames. And
 * generated code, such as HotSpot's interpreter, may call other generated code with a push and a
 * jump, or have its return address replaced by deoptimization.
 */
static bool is_plausible_caller(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule,
				sp_u64 pc)
{
	if (rule && (rule->kind == SP_RULE_SIGNAL || rule->kind == SP_RULE_OUTERMOST))
		return true;
	if (walk->followed_generated_record &&
	    sp_unwind_is_generated(walk, rule ? rule->kind : SP_RULE_NONE))
		return true;
	return sp_unwind_follows_call(walk, pc);
}

static enum sp_unwind_end walk_any_frame(struct sp_unwind_walk *walk)
{
	const sp_u64 *pc = &walk->registers[sp_unwind_architecture(walk)->pc];
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	bool interrupted = !walk->depth || (walk->flags & SP_FRAME_EXACT);
	enum sp_unwind_end unverified = walk->unverified;

	/* A return address of 0 may be meant to end the stack, or the stack may be overwritten. */
	if (!*pc && !interrupted)
		return unverified ? unverified : SP_UNWIND_BAD_ADDRESS;
	walk->unverified = SP_UNWIND_CONTINUES;

	enum sp_unwind_end end = locate(walk, interrupted);

	if (end == SP_UNWIND_BAD_ADDRESS && !interrupted)
		return unverified ? unverified : end;

	sp_u64 offset = *pc - mapping->start + mapping->offset;
	const struct sp_unwind_rule *rule = choose_rule(walk, offset, interrupted);

	if (unverified && (end || !is_plausible_caller(walk, rule, *pc)))
		return end ? end : unverified;
	if (walk->depth == walk->capacity)
		return SP_UNWIND_TOO_DEEP;
	walk->frames[walk->depth] =
		(struct sp_unwind_frame){ offset, mapping->object, walk->flags };
	walk->addresses[walk->depth++] = *pc;
	if (end == SP_UNWIND_MAPPINGS_BUSY)
		return end;
	if (!rule)
		return SP_UNWIND_NO_TABLE;
	return sp_unwind_architecture(walk)->link ? step_with_link(walk, rule, interrupted)
						  : step(walk, rule, interrupted);
}

static inline bool may_be_simple(const struct sp_unwind_walk *walk)
{
	return !walk->flags && !walk->unverified && walk->mapping.table;
}

static inline enum sp_unwind_end walk_simple_frames_of_machine(struct sp_unwind_walk *walk)
{
	return walk->machine == SP_UNWIND_X86_64 ? walk_simple_x86_64_frames(walk)
						 : walk_other_simple_frames(walk);
}

/* The log has the CFA of each simple frame, so their fast path need not know of this. */
static SP_NOINLINE enum sp_unwind_end walk_and_record(struct sp_unwind_walk *walk,
						      enum sp_unwind_end end)
{
	const struct sp_unwind_log_entry *entry = walk->log + walk->log_length;
	sp_u64 *next = walk->stack_pointers + walk->depth;

	*next++ = walk->registers[sp_unwind_architecture(walk)->sp];
	if (end || !may_be_simple(walk))
		return end;
	end = walk_simple_frames_of_machine(walk);
	for (const struct sp_unwind_log_entry *last = walk->log + walk->log_length; entry < last;)
		*next++ = entry++->cfa;
	return end;
}

enum sp_unwind_end sp_unwind_resume(struct sp_unwind_walk *walk)
{
	enum sp_unwind_end end;

	do {
		end = walk_any_frame(walk);
		if (sp_unlikely(walk->stack_pointers))
			end = walk_and_record(walk, end);
		else if (!end && may_be_simple(walk))
			end = walk_simple_frames_of_machine(walk);
	} while (!end);
	walk->last_top = walk->registers[sp_unwind_architecture(walk)->sp];
	return end;
}

enum sp_unwind_end sp_unwind(struct sp_unwind_walk *walk)
{
	walk->depth = walk->unknown = walk->in_memory = walk->log_length = walk->descents = 0;
	walk->window_start = walk->window_limit = walk->loads = 0;
	walk->unverified = SP_UNWIND_CONTINUES;
	walk->sp_is_lower_bound = false;
	walk->mapping = (struct sp_unwind_mapping){ 0 };
	walk->previous_mapping.end = 0;
	walk->flags = walk->first_flags;
	return sp_unwind_resume(walk);
}
