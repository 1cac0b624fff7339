// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the process within a budget. During describe(), it records each word for the cache. */
#include "walker.h"
#include "../base/bytes.h"

#define HINTS 4096
#define BYTES_PER_UNIT 64 /* of the budget, in a long read */
#define REGISTER_COST 4

/* Shared by all walks, with no lock: any value is a valid hint. */
static sp_u64 hints[HINTS];

static bool spend(struct sp_interp_walk *walk, sp_u32 units)
{
	if (sp_unlikely(walk->budget <= 0))
		sp_interp_fail(walk, SP_MISSING_TOO_LARGE);
	if (sp_unlikely(walk->failure))
		return false;
	walk->budget -= units;
	return true;
}

void sp_interp_peek_bytes(struct sp_interp_walk *walk, void *to, sp_u64 address, sp_u32 size)
{
	if (spend(walk, 1 + size / BYTES_PER_UNIT) && sp_interp_host_read(walk, to, address, size))
		return;
	sp_interp_fail(walk, SP_MISSING_UNREADABLE);
	memset(to, 0, size);
}

sp_u64 sp_interp_peek(struct sp_interp_walk *walk, sp_u64 address)
{
	static const sp_u16 offset;
	sp_u64 value;

	if (!spend(walk, 1))
		return 0;
	if (sp_unlikely(!sp_interp_host_gather(walk, address, &offset, 1, &value)))
		sp_interp_peek_bytes(walk, &value, address, sizeof(value));
	return value;
}

static sp_u64 read_and_record(struct sp_interp_walk *walk, sp_u64 address)
{
	const sp_u32 count = walk->word_count;
	sp_u64 value;

	/* Narrow fields often share a word. The shared words must stay complete by themselves. */
	if (count && count <= SP_INTERP_MAX_WORDS && count != walk->own_words && !walk->failure &&
	    walk->words[count - 1].address == address)
		return spend(walk, 1) ? walk->words[count - 1].value : 0;
	value = sp_interp_peek(walk, address);
	/* describe() may recover, and the cache must have no address that could not be read. */
	if (walk->failure)
		return 0;
	if (count < SP_INTERP_MAX_WORDS)
		walk->words[count] = (struct sp_interp_word){ address, value };
	walk->word_count++;
	return value;
}

sp_u64 sp_interp_word(struct sp_interp_walk *walk, sp_u64 address)
{
	return walk->is_describing ? read_and_record(walk, address) : sp_interp_peek(walk, address);
}

sp_u64 sp_interp_try_word(struct sp_interp_walk *walk, sp_u64 address)
{
	const bool has_failed = walk->failure;
	const sp_u64 word = sp_interp_peek(walk, address);

	if (!has_failed)
		sp_interp_recover(walk);
	return word;
}

/* It reads aligned words, which never reach into a page that the bytes do not. */
sp_u8 sp_interp_next_byte(struct sp_interp_walk *walk, struct sp_interp_cursor *cursor)
{
	sp_u8 byte;

	if (!sp_interp_check(walk, cursor->left))
		return 0;
	if (!cursor->buffered) {
		const sp_u32 skipped = cursor->address % SP_WORD;

		cursor->word = sp_interp_word(walk, cursor->address - skipped) >> 8 * skipped;
		cursor->buffered = SP_WORD - skipped;
	}
	byte = cursor->word;
	cursor->word >>= 8;
	cursor->buffered--;
	cursor->address++;
	cursor->left--;
	return byte;
}

void sp_interp_read(struct sp_interp_walk *walk, void *to, sp_u64 address, sp_u32 size)
{
	struct sp_interp_cursor cursor = { .address = address, .left = size };

	if (!walk->is_describing) {
		sp_interp_peek_bytes(walk, to, address, size);
		return;
	}
	for (sp_u32 i = 0; i < size; i++)
		((sp_u8 *)to)[i] = sp_interp_next_byte(walk, &cursor);
}

sp_u32 sp_interp_integer(struct sp_interp_walk *walk, sp_u64 address, sp_u32 size)
{
	const sp_u32 skipped = address % SP_WORD;
	sp_u32 value = 0;

	if (skipped + size <= SP_WORD)
		return sp_interp_word(walk, address - skipped) >> 8 * skipped &
		       ((1ULL << 8 * size) - 1);
	sp_interp_read(walk, &value, address, size);
	return value;
}

void sp_interp_read_each_field(struct sp_interp_walk *walk, sp_u64 object, const sp_u16 *offsets,
			       sp_u32 count, sp_u64 *values)
{
	for (sp_u32 i = 0; i < count; i++)
		values[i] = sp_interp_word(walk, object + offsets[i]);
}

sp_u32 sp_interp_nodes(struct sp_interp_walk *walk, sp_u64 first,
		       const sp_u16 offsets[SP_INTERP_NODE_FIELDS], sp_interp_node *nodes,
		       sp_u32 limit)
{
	sp_u32 count;

	if (!first || !spend(walk, 0))
		return 0;
	count = walk->is_describing ? 0 : sp_interp_host_follow(walk, first, offsets, nodes, limit);
	walk->budget -= count;
	if (sp_likely(count))
		return count;
	sp_interp_read_each_field(walk, first, offsets, SP_INTERP_NODE_FIELDS, *nodes);
	return !walk->failure;
}

bool sp_interp_register(struct sp_interp_walk *walk, sp_u32 level, sp_u32 number, sp_u64 *value)
{
	return (level == SP_INTERP_THIS_FRAME || level < walk->native.depth) &&
	       number < sp_unwind_architectures[walk->machine].register_count &&
	       spend(walk, REGISTER_COST) && sp_interp_host_register(walk, level, number, value);
}

static sp_u64 *hint_of(const struct sp_interp_walk *walk)
{
	const sp_u64 instance = walk->address_space << 32 | walk->instance->object;

	return &hints[sp_hash_word(instance, walk->thread_pointer) % HINTS];
}

sp_u64 sp_interp_hint(const struct sp_interp_walk *walk)
{
	return __atomic_load_n(hint_of(walk), __ATOMIC_RELAXED);
}

void sp_interp_set_hint(const struct sp_interp_walk *walk, sp_u64 hint)
{
	__atomic_store_n(hint_of(walk), hint, __ATOMIC_RELAXED);
}

/* A number shares a hint's word with half of its key's hash. The other half picks the word. */
void sp_interp_memorize(const struct sp_interp_walk *walk, sp_u64 key, sp_u32 number)
{
	const sp_u64 hash = sp_hash_word(walk->scope, key);

	__atomic_store_n(&hints[hash % HINTS], hash >> 32 << 32 | number, __ATOMIC_RELAXED);
}

bool sp_interp_recall(const struct sp_interp_walk *walk, sp_u64 key, sp_u32 *number)
{
	const sp_u64 hash = sp_hash_word(walk->scope, key);
	const sp_u64 word = __atomic_load_n(&hints[hash % HINTS], __ATOMIC_RELAXED);

	if ((word ^ hash) >> 32)
		return false;
	*number = word;
	return true;
}
