// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The walk itself. Nearly every frame is a return address in its callee's mapping, with a rule made
 * of slots; walk_plain_frames() takes runs of those, and everything else is met one at a time.
 */
#include "step.h"

#define CACHE_WAYS 4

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
	bool is_usual = rule->kind == SP_RULE_FROM_SP && rule->return_slot == -1;

	return is_usual && rule->offset == (sp_u16)rule->offset ? rule->offset : 0;
}

static void move_entry(struct sp_unwind_cache *cache, sp_size from, sp_size to)
{
	cache->keys[to] = cache->keys[from];
	cache->rules[to] = cache->rules[from];
	cache->strides[to] = cache->strides[from];
}

/* A rule that loses its place goes next door, so that a deep stack's rules do not evict each other.
 */
static __attribute__((__noinline__)) sp_size seek_further(struct sp_unwind_walk *walk,
							  sp_size index, sp_u64 key)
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

/* Where the cache has the rule, which is put there if it is missing. */
static SP_ALWAYS_INLINE sp_size cache_index(struct sp_unwind_walk *walk,
					    const struct sp_unwind_cache *cache, sp_u64 key)
{
	const sp_size index = (sp_u32)key * 0x9e3779b1U / (~0U / SP_UNWIND_CACHE_SIZE + 1);

	return sp_likely(cache->keys[index] == key) ? index : seek_further(walk, index, key);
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
 * Records frames and steps past them for as long as they are plain. Logging every frame is cheaper
 * than asking whether it saves a register, and one limit then guards the log and the frames.
 */
static SP_ALWAYS_INLINE enum sp_unwind_end walk_plain_frames(struct sp_unwind_walk *walk,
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
		/* On a 32-bit machine a sum that wraps could be read, so it is checked. */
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

/* Apart from its caller, so that the loop has all the registers. */
static __attribute__((__noinline__)) enum sp_unwind_end
walk_plain_x86_64_frames(struct sp_unwind_walk *walk)
{
	return walk_plain_frames(walk, SP_X86_64_IP, SP_X86_64_SP, SP_X86_64_BP, 8, 0);
}

static __attribute__((__noinline__)) enum sp_unwind_end
walk_other_plain_frames(struct sp_unwind_walk *walk)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);

	return walk_plain_frames(walk, architecture->pc, architecture->sp, architecture->fp,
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

/* Finds the pc's mapping, after putting back a return address that a return probe has taken. */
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

	/* During rt_sigreturn the pc lies just past the end of the trampoline. */
	if (interrupted && rule->kind == SP_RULE_NONE) {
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
	case SP_RULE_ROOT:
		return SP_UNWIND_ROOT;
	case SP_RULE_UNUSABLE:
		return SP_UNWIND_BAD_FRAME;
	case SP_RULE_CANNOT_UNWIND:
		return SP_UNWIND_CANNOT_UNWIND;
	default:
		walk->flags = SP_FRAME_BY_FRAME_POINTER;
		walk->doubt = SP_UNWIND_NO_RULE;
		return sp_unwind_without_rule(walk, rule->kind, interrupted);
	}
}

/* A step, on a machine whose calls leave the return address in a register. */
static enum sp_unwind_end step_with_link(struct sp_unwind_walk *walk,
					 const struct sp_unwind_rule *rule, bool interrupted)
{
	const struct sp_unwind_architecture *architecture = sp_unwind_architecture(walk);
	sp_u64 *pc = &walk->registers[architecture->pc];
	enum sp_unwind_end end;

	if (walk->sp_is_rough && !sp_unwind_recover_sp(walk, rule))
		return SP_UNWIND_NO_RULE;
	walk->sp_is_rough = false;
	if (rule->holds_at_calls_only && interrupted && !sp_unwind_is_in_system_call(walk, *pc)) {
		walk->frames[walk->depth - 1].flags |= SP_FRAME_MAYBE_PROLOGUE;
		walk->doubt = SP_UNWIND_IN_PROLOGUE;
	}
	end = step(walk, rule, interrupted);
	*pc &= ~walk->tag_bits;
	/* The caller's call has overwritten it. */
	if (rule->kind != SP_RULE_SIGNAL) {
		walk->unknown |= 1ULL << architecture->link;
		walk->in_memory &= ~(1ULL << architecture->link);
	}
	return end && walk->doubt ? walk->doubt : end;
}

/* The kernel and language runtimes plant the return addresses of trampolines and roots. */
static bool is_credible(struct sp_unwind_walk *walk, const struct sp_unwind_rule *rule, sp_u64 pc)
{
	return (rule && (rule->kind == SP_RULE_SIGNAL || rule->kind == SP_RULE_ROOT)) ||
	       sp_unwind_follows_call(walk, pc);
}

static enum sp_unwind_end walk_any_frame(struct sp_unwind_walk *walk)
{
	const sp_u64 *pc = &walk->registers[sp_unwind_architecture(walk)->pc];
	const struct sp_unwind_mapping *mapping = &walk->mapping;
	bool interrupted = !walk->depth || (walk->flags & SP_FRAME_EXACT);
	enum sp_unwind_end doubt = walk->doubt;

	/* Coroutine libraries end their stacks with a return address of 0. */
	if (!*pc && !interrupted)
		return doubt ? doubt : SP_UNWIND_ROOT;
	walk->doubt = SP_UNWIND_CONTINUES;

	enum sp_unwind_end end = locate(walk, interrupted);

	if (end == SP_UNWIND_BAD_ADDRESS && !interrupted)
		return doubt ? doubt : end;

	sp_u64 offset = *pc - mapping->start + mapping->offset;
	const struct sp_unwind_rule *rule = choose_rule(walk, offset, interrupted);

	if (doubt && (end || !is_credible(walk, rule, *pc)))
		return end ? end : doubt;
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

enum sp_unwind_end sp_unwind(struct sp_unwind_walk *walk)
{
	enum sp_unwind_end end;

	walk->depth = walk->unknown = walk->in_memory = walk->log_length = walk->descents = 0;
	walk->window_start = walk->window_reach = walk->loads = 0;
	walk->doubt = SP_UNWIND_CONTINUES;
	walk->sp_is_rough = false;
	walk->mapping = (struct sp_unwind_mapping){ 0 };
	walk->previous_mapping.end = 0;
	walk->flags = walk->first_flags;
	do {
		end = walk_any_frame(walk);
		if (end || walk->flags || walk->doubt || !walk->mapping.table)
			continue;
		end = walk->machine == SP_UNWIND_X86_64 ? walk_plain_x86_64_frames(walk)
							: walk_other_plain_frames(walk);
	} while (!end);
	walk->last_top = walk->registers[sp_unwind_architecture(walk)->sp];
	return end;
}
