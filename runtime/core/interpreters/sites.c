// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns sites into interned script frames, through a set-associative cache that all contexts share.
 *
 * An entry never changes. Handlers, in any context, replace one by exchanging a slot, and push the
 * old one on the retired list. The collector frees that list once every handler that could have
 * seen its entries has returned.
 */
#include "walker.h"
#include "../base/bytes.h"

#define WAYS 4
#define WORDS_PER_UNIT 16 /* of the budget, in a comparison */

struct sp_cached_site {
	struct sp_interp_site site;
	sp_u64 scope; /* an entry serves one process, so that none can name another's frames */
	struct sp_script_frame *frame; /* holds a reference; NULL if the frame is hidden */
	sp_u64 shared;		       /* a digest of the words from `own_words` on */
	sp_u64 limit;		       /* all words lie below it */
	sp_u32 own_words, word_count;
	struct sp_cached_site *next_retired;
	struct sp_interp_word words[];
};

static struct sp_cached_site **slots, *retired;
static sp_u64 byte_limit, bytes_used;
static bool is_full;

void sp_interp_cache_open(struct sp_cached_site **empty_slots, sp_u64 limit)
{
	slots = empty_slots;
	byte_limit = limit;
	bytes_used = 0;
	retired = NULL;
	is_full = false;
}

static sp_size entry_size(sp_u32 word_count)
{
	return sizeof(struct sp_cached_site) + word_count * sizeof(struct sp_interp_word);
}

static inline sp_u32 home_slot(const struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const sp_u64 multiplier = 0x9e3779b97f4a7c15;
	const sp_u64 mixed = (site->code + walk->scope) * multiplier + site->position + site->extra;

	return mixed * multiplier / (~0ULL / SP_INTERP_CACHE_SLOTS + 1);
}

static inline bool is_for(const struct sp_cached_site *entry, const struct sp_interp_walk *walk,
			  const struct sp_interp_site *site)
{
	return entry && entry->site.position == site->position && entry->site.code == site->code &&
	       entry->site.extra == site->extra && entry->scope == walk->scope;
}

static inline const struct sp_cached_site *entry_at(sp_u32 slot)
{
	/* Pairs with replace(). */
	return __atomic_load_n(&slots[slot], __ATOMIC_ACQUIRE);
}

static void replace(sp_u32 slot, struct sp_cached_site *entry)
{
	struct sp_cached_site *old = __atomic_exchange_n(&slots[slot], entry, __ATOMIC_ACQ_REL);

	if (!old)
		return;
	old->next_retired = __atomic_load_n(&retired, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&retired, &old->next_retired, old, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
}

/* The site's own slot, or else a free one, or else one that `random` picks. */
static sp_u32 choose_slot(const struct sp_interp_walk *walk, const struct sp_interp_site *site,
			  sp_u64 random)
{
	const sp_u32 home = home_slot(walk, site);
	sp_u32 chosen = home ^ random % WAYS;

	for (sp_u32 way = WAYS; way--;) {
		const struct sp_cached_site *entry = entry_at(home ^ way);

		if (is_for(entry, walk, site))
			return home ^ way;
		if (!entry)
			chosen = home ^ way;
	}
	return chosen;
}

static struct sp_cached_site *allocate_entry(struct sp_context *c, sp_size size)
{
	struct sp_cached_site *entry = NULL;

	if (__atomic_add_fetch(&bytes_used, size, __ATOMIC_RELAXED) <= byte_limit)
		entry = sp_try_alloc(c, size);
	else
		__atomic_store_n(&is_full, true, __ATOMIC_RELAXED);
	if (!entry)
		__atomic_sub_fetch(&bytes_used, size, __ATOMIC_RELAXED);
	return entry;
}

static void remember(struct sp_interp_walk *walk, const struct sp_interp_site *site,
		     struct sp_script_frame *frame)
{
	const sp_u32 count = walk->word_count;
	struct sp_cached_site *entry =
		count <= SP_INTERP_MAX_WORDS ? allocate_entry(walk->c, entry_size(count)) : NULL;

	if (!entry)
		return;
	*entry = (struct sp_cached_site){
		.site = *site,
		.scope = walk->scope,
		.frame = frame,
		.own_words = walk->own_words < count ? walk->own_words : count,
		.word_count = count,
	};
	for (sp_u32 i = 0; i < count; i++) {
		const struct sp_interp_word word = walk->words[i];

		entry->words[i] = word;
		if (entry->limit < word.address + SP_WORD)
			entry->limit = word.address + SP_WORD;
		if (i >= entry->own_words)
			entry->shared =
				sp_hash_word(sp_hash_word(entry->shared, word.address), word.value);
	}
	if (frame)
		sp_store_entry_get(&frame->entry);
	replace(choose_slot(walk, site, sp_hash_word(entry->limit, walk->budget)), entry);
}

static struct sp_script_frame *intern(struct sp_interp_walk *walk)
{
	struct sp_script_frame *frame;

	if (!walk->function.length)
		sp_interp_put_byte(&walk->function, '?');
	walk->function.bytes[walk->function.length] = '\0';
	walk->file.bytes[walk->file.length] = '\0';
	frame = sp_script_frame_intern(walk->c, walk->instance->table->interpreter,
				       walk->function.bytes, walk->file.bytes, walk->line);
	if (!frame)
		sp_interp_fail(walk, SP_MISSING_NO_MEMORY);
	walk->shortened_names += walk->function.is_shortened + walk->file.is_shortened;
	return frame;
}

static inline bool append(struct sp_interp_walk *walk, const struct sp_script_frame *frame)
{
	struct sp_placed_frame *placed = &walk->frames[walk->frame_count];

	if (!frame)
		return false;
	if (sp_unlikely(walk->frame_count >= walk->capacity)) {
		sp_interp_fail(walk, SP_MISSING_TOO_DEEP);
		return false;
	}
	placed->offset = (unsigned long)frame;
	placed->flags = SP_FRAME_SCRIPT;
	walk->frame_count++;
	return true;
}

static __attribute__((__noinline__)) bool describe_and_add(struct sp_interp_walk *walk,
							   const struct sp_interp_site *site)
{
	struct sp_script_frame *frame = NULL;
	enum sp_missing_cause cause;
	bool is_shown;

	walk->function.length = walk->file.length = walk->line = walk->word_count = 0;
	walk->function.is_shortened = walk->file.is_shortened = false;
	walk->own_words = ~0U;
	walk->is_describing = true;
	is_shown = walk->walker->describe(walk, site);
	walk->is_describing = false;
	if (is_shown && !walk->failure)
		frame = intern(walk);
	cause = walk->failure;
	if (!cause) {
		remember(walk, site, frame);
		return append(walk, frame);
	}
	if (cause != SP_MISSING_TOO_LARGE) {
		sp_interp_recover(walk);
		sp_interp_add_missing(walk, cause);
	}
	return !walk->failure;
}

static inline bool is_valid(struct sp_interp_walk *walk, const struct sp_cached_site *entry)
{
	const sp_u32 count =
		entry->shared == walk->last_shared ? entry->own_words : entry->word_count;

	if (entry == walk->last_site)
		return true;
	walk->budget -= count / WORDS_PER_UNIT;
	if (!sp_interp_host_compare(walk, entry->words, count, entry->limit))
		return false;
	walk->last_site = entry;
	walk->last_shared = entry->shared;
	return true;
}

bool sp_interp_add(struct sp_interp_walk *walk, const struct sp_interp_site *site)
{
	const sp_u32 home = home_slot(walk, site);
	const struct sp_cached_site *entry;

	if (sp_unlikely(walk->failure))
		return false;
	for (sp_u32 way = 0; sp_unlikely(!is_for(entry = entry_at(home ^ way), walk, site));)
		if (++way == WAYS)
			return describe_and_add(walk, site);
	return sp_likely(is_valid(walk, entry)) ? append(walk, entry->frame)
						: describe_and_add(walk, site);
}

static void free_retired(void)
{
	struct sp_cached_site *entry, *next;

	entry = __atomic_exchange_n(&retired, NULL, __ATOMIC_ACQUIRE);
	if (entry)
		sp_wait_for_handlers();
	for (; entry; entry = next) {
		const sp_size size = entry_size(entry->word_count);

		next = entry->next_retired;
		if (entry->frame)
			sp_store_entry_drop(&entry->frame->entry);
		sp_free(entry, size);
		__atomic_sub_fetch(&bytes_used, size, __ATOMIC_RELAXED);
	}
}

void sp_interp_cache_empty(void)
{
	for (sp_u32 slot = 0; slot < SP_INTERP_CACHE_SLOTS; slot++)
		replace(slot, NULL);
	free_retired();
}

void sp_interp_cache_collect(void)
{
	const bool was_full = __atomic_exchange_n(&is_full, false, __ATOMIC_RELAXED);

	free_retired();
	if (was_full && __atomic_load_n(&bytes_used, __ATOMIC_RELAXED) > byte_limit / 2)
		sp_interp_cache_empty();
}
