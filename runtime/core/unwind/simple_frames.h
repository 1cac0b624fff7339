/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The walker's fast path. Nearly every frame is simple: it lies in a known mapping, and has an
 * SP_RULE_FROM_SP or SP_RULE_FROM_FP rule. The loop leaves any other frame untouched, and also one
 * that it cannot read or that leads down the stack.
 *
 * The file that includes this chooses how the stack is read, by defining the three functions below.
 */
#ifndef SPILE_CORE_UNWIND_SIMPLE_FRAMES_H
#define SPILE_CORE_UNWIND_SIMPLE_FRAMES_H

#include "../base/bytes.h"
#include "rule_cache.h"

/* The loop calls nothing between these two but load_stack_word(). */
static SP_ALWAYS_INLINE bool begin_stack_access(void);
static SP_ALWAYS_INLINE void end_stack_access(void);
static SP_ALWAYS_INLINE bool load_stack_word(struct sp_unwind_walk *walk, sp_u64 address,
					     sp_u32 word_size, sp_u64 *value);

/* Constants where speed matters. */
struct sp_simple_machine {
	sp_u32 pc, sp, fp, word_size;
	sp_u64 tag_bits;
};

#define SP_SIMPLE_X86_64                                                                           \
	((struct sp_simple_machine){ SP_X86_64_IP, SP_X86_64_SP, SP_X86_64_BP, 8, 0 })

struct sp_simple_cursor {
	sp_u64 pc, sp;
	struct sp_unwind_frame *frame;
	sp_u64 *address;
	struct sp_unwind_log_entry *log;
	/* Logging every frame is cheaper than testing whether it saves a register. */
	const struct sp_unwind_log_entry *limit; /* protects the frame buffer too */
};

enum sp_simple_stop {
	SP_SIMPLE_LEFT_MAPPING,
	SP_SIMPLE_CACHE_MISS,
	SP_SIMPLE_OUTERMOST,
	SP_SIMPLE_OTHER,
};

/* The CFA of a frame whose size is not cached. False if the frame is not simple. */
static SP_ALWAYS_INLINE bool simple_cfa(struct sp_unwind_walk *walk,
					struct sp_simple_machine machine,
					const struct sp_unwind_rule *rule, sp_u64 sp, sp_u64 *cfa)
{
	sp_u64 base = sp;

	if (rule->kind == SP_RULE_FROM_FP) {
		base = walk->registers[machine.fp];
		if (walk->in_memory & 1ULL << machine.fp
			    ? !load_stack_word(walk, base, machine.word_size, &base)
			    : walk->unknown & 1ULL << machine.fp)
			return false;
	} else if (rule->kind != SP_RULE_FROM_SP) {
		return false;
	}
	*cfa = sp_unwind_wrap(base + rule->offset, machine.word_size);
	return *cfa > sp;
}

/* Records the frame at the cursor. It counts only once leave_frame() has followed. */
static SP_ALWAYS_INLINE void record_frame(const struct sp_simple_cursor *cursor, sp_u64 offset,
					  sp_u64 object_and_flags,
					  const struct sp_unwind_rule *rule)
{
	cursor->frame->offset = offset;
	__builtin_memcpy(&cursor->frame->object, &object_and_flags, sizeof(object_and_flags));
	*cursor->address = cursor->pc;
	cursor->log->rule = rule;
}

static SP_ALWAYS_INLINE void leave_frame(struct sp_simple_cursor *cursor, sp_u64 cfa)
{
	cursor->sp = cursor->log->cfa = cfa;
	cursor->frame++;
	cursor->address++;
	cursor->log++;
}

/*
 * Walks the frames that lie in `mapping`. If `is_interrupted`, the pc is no return address, and
 * only its frame is walked.
 */
static SP_ALWAYS_INLINE enum sp_simple_stop walk_in_mapping(struct sp_unwind_walk *walk,
							    struct sp_simple_machine machine,
							    struct sp_simple_cursor *cursor,
							    const struct sp_unwind_mapping *mapping,
							    bool is_interrupted)
{
	const struct sp_unwind_cache *cache = &walk->cache;
	const sp_u64 to_key =
		sp_rule_key(mapping, mapping->offset - !is_interrupted) - mapping->start;
	const sp_u32 halves[] = { mapping->object, is_interrupted ? walk->flags : 0 };
	const sp_u64 object_and_flags = sp_load_word((const char *)halves);

	do {
		const sp_u64 key = cursor->pc + to_key;
		const struct sp_unwind_rule *rule;
		sp_u64 cfa, slot, caller;
		sp_size index;

		if (sp_unlikely(!sp_find_cached_rule(cache, key, &index)))
			return SP_SIMPLE_CACHE_MISS;
		rule = cache->rules[index];
		record_frame(cursor, (sp_u32)(key + !is_interrupted), object_and_flags, rule);
		/* A 32-bit sp could wrap around. */
		if (sp_likely(cache->strides[index] && machine.word_size == 8)) {
			cfa = cursor->sp + cache->strides[index];
			slot = cfa - machine.word_size;
		} else if (simple_cfa(walk, machine, rule, cursor->sp, &cfa)) {
			slot = cfa + (sp_long)rule->return_slot * machine.word_size;
		} else if (rule->kind == SP_RULE_OUTERMOST) {
			leave_frame(cursor, cursor->sp);
			return SP_SIMPLE_OUTERMOST;
		} else {
			return SP_SIMPLE_OTHER;
		}
		if (sp_unlikely(!load_stack_word(walk, slot, machine.word_size, &caller)))
			return SP_SIMPLE_OTHER;
		sp_unwind_note_saved_fp(walk, rule, machine.fp, machine.word_size, cfa);
		leave_frame(cursor, cfa);
		cursor->pc = caller & ~machine.tag_bits;
	} while (sp_likely(!is_interrupted && cursor->log != cursor->limit &&
			   cursor->pc > mapping->start && cursor->pc < mapping->end));
	return SP_SIMPLE_LEFT_MAPPING;
}

static SP_ALWAYS_INLINE enum sp_simple_stop walk_from_cursor(struct sp_unwind_walk *walk,
							     struct sp_simple_machine machine,
							     struct sp_simple_cursor *cursor,
							     bool is_interrupted)
{
	const sp_u64 place = cursor->pc - !is_interrupted;
	const struct sp_unwind_mapping *mapping = sp_unwind_known_mapping(walk, place);
	enum sp_simple_stop stop;

	if (!mapping || !mapping->table || cursor->pc == mapping->end ||
	    cursor->log == cursor->limit)
		return SP_SIMPLE_OTHER;
	for (;;) {
		if (!begin_stack_access())
			return SP_SIMPLE_OTHER;
		stop = walk_in_mapping(walk, machine, cursor, mapping, is_interrupted);
		end_stack_access();
		if (sp_likely(stop != SP_SIMPLE_CACHE_MISS))
			return stop;
		sp_cache_rule(&walk->cache, mapping,
			      cursor->pc - !is_interrupted - mapping->start + mapping->offset);
	}
}

static SP_ALWAYS_INLINE enum sp_unwind_end walk_simple_frames(struct sp_unwind_walk *walk,
							      struct sp_simple_machine machine)
{
	const sp_u32 frame_room = walk->capacity - walk->depth;
	const sp_u32 log_room = SP_UNWIND_LOG_SIZE - walk->log_length;
	struct sp_simple_cursor cursor = {
		.pc = walk->registers[machine.pc],
		.sp = walk->registers[machine.sp],
		.frame = walk->frames + walk->depth,
		.address = walk->addresses + walk->depth,
		.log = walk->log + walk->log_length,
	};
	enum sp_simple_stop stop = SP_SIMPLE_LEFT_MAPPING;

	cursor.limit = cursor.log + (frame_room < log_room ? frame_room : log_room);
	if (sp_unwind_is_interrupted(walk))
		stop = walk_from_cursor(walk, machine, &cursor, true);
	if (stop == SP_SIMPLE_LEFT_MAPPING)
		walk->flags = 0;
	while (stop == SP_SIMPLE_LEFT_MAPPING)
		stop = walk_from_cursor(walk, machine, &cursor, false);
	walk->depth = cursor.frame - walk->frames;
	walk->log_length = cursor.log - walk->log;
	walk->registers[machine.pc] = cursor.pc;
	walk->registers[machine.sp] = cursor.sp;
	return stop == SP_SIMPLE_OUTERMOST ? SP_UNWIND_COMPLETE : SP_UNWIND_CONTINUES;
}

#endif
