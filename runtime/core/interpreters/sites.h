/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast path of sp_interp_add(), which is inlined into walkers. sites.c has the rest. */
#ifndef SPILE_CORE_INTERPRETERS_SITES_H
#define SPILE_CORE_INTERPRETERS_SITES_H

#include "host.h"

struct sp_cached_site {
	struct sp_interp_site site;
	sp_u64 scope; /* an entry serves one process, so that none can name another's frames */
	struct sp_script_frame *frame; /* holds a reference; NULL if the frame is hidden */
	struct sp_cached_site *next_retired;
	struct sp_interp_source source; /* its words follow */
};

extern struct sp_cached_site **sp_interp_cache_slots;

static inline sp_u32 sp_interp_home_slot(sp_u64 scope, const struct sp_interp_site *site)
{
	const sp_u64 sum = site->code + site->position + site->extra + scope;

	return sum * 0x9e3779b97f4a7c15 / (~0ULL / SP_INTERP_CACHE_SLOTS + 1);
}

static inline const struct sp_cached_site *sp_interp_entry_at(sp_u32 slot)
{
	/* Pairs with replace() in sites.c. */
	return __atomic_load_n(&sp_interp_cache_slots[slot], __ATOMIC_ACQUIRE);
}

static inline bool sp_interp_entry_is_for(const struct sp_cached_site *entry, sp_u64 scope,
					  const struct sp_interp_site *site)
{
	return entry && entry->site.position == site->position && entry->site.code == site->code &&
	       entry->site.extra == site->extra && entry->scope == scope;
}

bool sp_interp_add_slowly(struct sp_interp_walk *walk, sp_u64 code, sp_u64 position, sp_u64 extra);

/* An entry is trusted here. run.c has them all checked at once, and walks again if one is stale. */
static SP_ALWAYS_INLINE bool sp_interp_add_site(struct sp_interp_walk *walk,
						const struct sp_interp_site *site)
{
	const sp_u64 scope = walk->scope;
	const struct sp_cached_site *entry = sp_interp_entry_at(sp_interp_home_slot(scope, site));
	const sp_u32 count = walk->frame_count;
	struct sp_placed_frame *placed;

	if (sp_unlikely(!sp_interp_entry_is_for(entry, scope, site) || !entry->frame ||
			count >= walk->trusting_limit))
		return sp_interp_add_slowly(walk, site->code, site->position, site->extra);
	placed = walk->frames + count;
	placed->offset = (unsigned long)entry->frame;
	placed->source = &entry->source;
	walk->frame_count = count + 1;
	return true;
}

#endif
