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

struct sp_cached_site **sp_interp_cache_slots;

static struct sp_cached_site *retired;
static sp_u64 byte_limit, bytes_used;
static bool is_full;

void sp_interp_cache_open(struct sp_cached_site **empty_slots, sp_u64 limit)
{
	sp_interp_cache_slots = empty_slots;
	byte_limit = limit;
	bytes_used = 0;
	retired = NULL;
	is_full = false;
}

static sp_size entry_size(sp_u32 word_count)
{
	return sizeof(struct sp_cached_site) + word_count * sizeof(struct sp_interp_word);
}

static sp_u32 word_count_of(const struct sp_cached_site *entry)
{
	return entry->source.end - sp_interp_words(&entry->source);
}

static void replace(sp_u32 slot, struct sp_cached_site *entry)
{
	struct sp_cached_site *old =
		__atomic_exchange_n(&sp_interp_cache_slots[slot], entry, __ATOMIC_ACQ_REL);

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
	const sp_u32 home = sp_interp_home_slot(walk->scope, site);
	sp_u32 chosen = home ^ random % WAYS;

	for (sp_u32 way = WAYS; way--;) {
		const struct sp_cached_site *entry = sp_interp_entry_at(home ^ way);

		if (sp_interp_entry_is_for(entry, walk->scope, site))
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

static sp_u32 in_groups(sp_u32 count)
{
	return (count + SP_INTERP_WORD_GROUP - 1) / SP_INTERP_WORD_GROUP * SP_INTERP_WORD_GROUP;
}

/* Fills the last group by repeating a word. Returns the end of the copy. */
static struct sp_interp_word *copy_words(struct sp_interp_word *to,
					 const struct sp_interp_word *from, sp_u32 count)
{
	for (sp_u32 i = 0; i < in_groups(count); i++)
		*to++ = from[i < count ? i : 0];
	return to;
}

/* A site that was described without reading anything is not worth an entry. */
static void remember(struct sp_interp_walk *walk, const struct sp_interp_site *site,
		     struct sp_script_frame *frame)
{
	const sp_u32 count = walk->word_count;
	const sp_u32 own = walk->own_words && walk->own_words < count ? walk->own_words : count;
	const sp_size size = entry_size(in_groups(own) + in_groups(count - own));
	struct sp_cached_site *entry =
		count && count <= SP_INTERP_MAX_WORDS ? allocate_entry(walk->c, size) : NULL;
	struct sp_interp_word *own_end;
	sp_u64 shared = 0;

	if (!entry)
		return;
	for (sp_u32 i = own; i < count; i++)
		shared = sp_hash_word(sp_hash_word(shared, walk->words[i].address),
				      walk->words[i].value);
	own_end = copy_words((struct sp_interp_word *)(entry + 1), walk->words, own);
	*entry = (struct sp_cached_site){
		.site = *site,
		.scope = walk->scope,
		.frame = frame,
		.source = { own_end, copy_words(own_end, walk->words + own, count - own), shared },
	};
	if (frame)
		sp_store_entry_get(&frame->entry);
	replace(choose_slot(walk, site, sp_hash_word((unsigned long)entry, walk->budget)), entry);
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

static bool append(struct sp_interp_walk *walk, const struct sp_script_frame *frame)
{
	if (!frame)
		return false;
	if (sp_unlikely(walk->frame_count >= walk->capacity)) {
		sp_interp_fail(walk, SP_MISSING_TOO_DEEP);
		return false;
	}
	walk->frames[walk->frame_count++] =
		(struct sp_placed_frame){ .offset = (unsigned long)frame };
	return true;
}

static bool describe_and_add(struct sp_interp_walk *walk, const struct sp_interp_site *site)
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
	sp_interp_recover(walk);
	if (!walk->failure)
		sp_interp_add_missing(walk, cause);
	return !walk->failure;
}

static bool is_valid(struct sp_interp_walk *walk, const struct sp_cached_site *entry)
{
	walk->budget -= word_count_of(entry) / WORDS_PER_UNIT;
	return sp_interp_host_verify(walk, &(struct sp_placed_frame){ .source = &entry->source },
				     1);
}

bool sp_interp_add_slowly(struct sp_interp_walk *walk, sp_u64 code, sp_u64 position, sp_u64 extra)
{
	const struct sp_interp_site site = { code, position, extra };
	const sp_u32 home = sp_interp_home_slot(walk->scope, &site);

	if (walk->failure)
		return false;
	for (sp_u32 way = 0; way < WAYS; way++) {
		const struct sp_cached_site *entry = sp_interp_entry_at(home ^ way);

		if (sp_interp_entry_is_for(entry, walk->scope, &site) && is_valid(walk, entry))
			return append(walk, entry->frame);
	}
	return describe_and_add(walk, &site);
}

static void free_retired(void)
{
	struct sp_cached_site *entry, *next;

	entry = __atomic_exchange_n(&retired, NULL, __ATOMIC_ACQUIRE);
	if (entry)
		sp_wait_for_handlers();
	for (; entry; entry = next) {
		const sp_size size = entry_size(word_count_of(entry));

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
