// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills the cache of unwind rules. */
#include "rule_cache.h"

/* See sp_unwind_cache.strides. */
static sp_u16 stride_of(const struct sp_unwind_rule *rule)
{
	bool is_simple = rule->kind == SP_RULE_FROM_SP && rule->return_slot == -1;

	return is_simple && rule->offset == (sp_u16)rule->offset ? rule->offset : 0;
}

/* An entry moves to a free way if it can, so that a deep stack's rules do not evict each other. */
static void displace_rule(struct sp_unwind_cache *cache, sp_size index)
{
	for (sp_size way = 1; way < SP_RULE_CACHE_WAYS; way++) {
		if (!cache->keys[index ^ way]) {
			cache->keys[index ^ way] = cache->keys[index];
			cache->rules[index ^ way] = cache->rules[index];
			cache->strides[index ^ way] = cache->strides[index];
			return;
		}
	}
}

const struct sp_unwind_rule *sp_cache_rule(struct sp_unwind_cache *cache,
					   const struct sp_unwind_mapping *mapping, sp_u64 offset)
{
	const sp_u64 key = sp_rule_key(mapping, offset);
	const sp_size index = sp_first_way(key);
	const struct sp_unwind_rule *rule = sp_unwind_table_find(mapping->table, (sp_u32)key);

	if (cache->keys[index])
		displace_rule(cache, index);
	cache->keys[index] = key;
	cache->rules[index] = rule;
	cache->strides[index] = stride_of(rule);
	return rule;
}
