/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Look-ups in struct sp_unwind_cache, which is set-associative. */
#ifndef SPILE_CORE_UNWIND_RULE_CACHE_H
#define SPILE_CORE_UNWIND_RULE_CACHE_H

#include "step.h"

#define SP_RULE_CACHE_WAYS 4

/* A table covers less than 4 GB of its file, so its ID and an offset fit in one word. */
static SP_ALWAYS_INLINE sp_u64 sp_rule_key(const struct sp_unwind_mapping *mapping, sp_u64 offset)
{
	return ((sp_u64)mapping->table_id << 32) + offset;
}

static SP_ALWAYS_INLINE sp_size sp_first_way(sp_u64 key)
{
	return (sp_size)((sp_u32)key * 0x9e3779b1U) / (~0U / SP_UNWIND_CACHE_SIZE + 1);
}

/* The ways of a set differ in the two low bits of their index. */
static SP_ALWAYS_INLINE bool sp_find_cached_rule(const struct sp_unwind_cache *cache, sp_u64 key,
						 sp_size *index)
{
	*index = sp_first_way(key);
	return sp_likely(cache->keys[*index] == key) || cache->keys[*index ^= 1] == key ||
	       cache->keys[*index ^= 3] == key || cache->keys[*index ^= 1] == key;
}

/* Looks up a rule that is not in the cache, adds it and returns it. */
const struct sp_unwind_rule *sp_cache_rule(struct sp_unwind_cache *cache,
					   const struct sp_unwind_mapping *mapping, sp_u64 offset);

static inline const struct sp_unwind_rule *
sp_rule_at(struct sp_unwind_cache *cache, const struct sp_unwind_mapping *mapping, sp_u64 offset)
{
	sp_size index;

	return sp_find_cached_rule(cache, sp_rule_key(mapping, offset), &index)
		       ? cache->rules[index]
		       : sp_cache_rule(cache, mapping, offset);
}

#endif
