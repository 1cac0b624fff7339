// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads an object's index, or has it built, and searches it. */
#include "translator/debuginfo/dwarf_index.h"

#include <string.h>

#include "lib/util/cache.h"
#include "translator/debuginfo/rust_names.h"
#include "translator/debuginfo/sources.h"

#define CACHE_KIND "dwarf-index"
#define INDEX_VERSION "3"
#define SMALLEST_CACHED (64 * 1024) /* anything less is quicker to make again */

struct dwarf_index {
	struct buffer built; /* empty if it came from the cache */
	const struct index_entry *entries;
	size_t count;
	const char *texts;
};

static const void *load_or_build(struct debuginfo *info, struct buffer *stored)
{
	const void *cached;
	const char *build_id = object_build_id(info->sources->object)->text;
	Dwarf *dwarf = debuginfo_dwarf(info);
	struct cache_key key = { 0 };
	GElf_Shdr section = { 0 };

	/* Tools such as dwz rewrite DWARF and keep the build ID. */
	elf_section_named(dwarf_getelf(dwarf), ".debug_info", &section);
	cache_key_add_text(&key, INDEX_VERSION);
	cache_key_add_text(&key, build_id);
	cache_key_add(&key, &section.sh_size, sizeof(section.sh_size));
	cached = *build_id ? cache_map(CACHE_KIND, &key) : NULL;
	if (cached)
		return cached;
	session_log(info->session, PASS_ELABORATE, 2, "Indexing the DWARF of %s", info->name);
	if (index_build(dwarf, stored) && *build_id && !info->sources->has_unreadable_dwarf &&
	    stored->length >= SMALLEST_CACHED)
		cache_store(CACHE_KIND, &key, stored->bytes, stored->length);
	return stored->bytes;
}

static const struct dwarf_index *index_of(struct debuginfo *info)
{
	struct dwarf_index *index = info->sources->index;
	const struct index_header *header;

	if (index)
		return index;
	index = info->sources->index = arena_new(struct dwarf_index);
	if (!debuginfo_dwarf(info))
		return index;
	header = load_or_build(info, &index->built);
	index->count = header->entry_count;
	index->entries = (const void *)(header + 1);
	index->texts = (const char *)(index->entries + index->count);
	return index;
}

static bool find_die(struct debuginfo *info, const struct index_entry *entry, Dwarf_Die *die)
{
	Dwarf *dwarf = debuginfo_dwarf(info);

	if (entry->file == INDEX_IN_MEMORY) // NOLINTNEXTLINE(performance-no-int-to-ptr)
		return dwarf_die_addr_die(dwarf, (void *)(uintptr_t)entry->die, die);
	return dwarf_offdie(entry->file == INDEX_IN_MAIN_FILE ? dwarf : dwarf_getalt(dwarf),
			    entry->die, die);
}

/* What follows the first "::" that is outside template arguments, or NULL. */
static const char *after_scope(const char *name)
{
	int depth = 0;

	for (; *name; name++) {
		depth += (*name == '<') - (*name == '>');
		if (!depth && name[0] == ':' && name[1] == ':')
			return name + 2;
	}
	return NULL;
}

const char *unqualified_name(const char *name)
{
	for (const char *rest; (rest = after_scope(name));)
		name = rest;
	return name;
}

bool qualified_name_matches(const char *pattern, const char *qualified_name)
{
	if (!strncmp(pattern, "::", 2))
		return glob_matches(pattern + 2, qualified_name);
	if (!after_scope(pattern))
		return glob_matches(pattern, unqualified_name(qualified_name));
	for (const char *rest = qualified_name; rest; rest = after_scope(rest))
		if (glob_matches(pattern, rest))
			return true;
	return false;
}

static size_t first_with_prefix(const struct dwarf_index *index, const char *prefix, size_t length)
{
	size_t low = 0, high = index->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strncmp(index->texts + index->entries[middle].name, prefix, length) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

match_list index_search(struct debuginfo *info, const char *pattern, unsigned int kinds)
{
	const struct dwarf_index *index = index_of(info);
	const char *prefix = unqualified_name(pattern);
	size_t length = strcspn(prefix, WILDCARD_CHARACTERS "<{");
	bool is_whole_name = !prefix[length];
	match_list matches = { 0 };

	for (size_t i = first_with_prefix(index, prefix, length); i < index->count; i++) {
		const struct index_entry *entry = &index->entries[i];
		struct index_match match = { .name = index->texts + entry->name,
					     .qualified_name = index->texts + entry->qualified_name,
					     .kind = entry->kind };

		if (strncmp(match.name, prefix, length) != 0)
			break;
		/* The name of a Rust function goes on with its generic arguments. */
		if (!(entry->kind & kinds) ||
		    (is_whole_name && match.name[length] && match.name[length] != '<'))
			continue;
		if ((entry->is_rust && entry->kind & (INDEX_FUNCTION | INDEX_INLINED)
			     ? rust_name_matches(pattern, match.qualified_name)
			     : qualified_name_matches(pattern, match.qualified_name)) &&
		    find_die(info, entry, &match.die))
			vector_push(&matches, match);
	}
	return matches;
}

string_list index_names(struct debuginfo *info, unsigned int kinds)
{
	const struct dwarf_index *index = index_of(info);
	string_list names = { 0 };

	for (size_t i = 0; i < index->count; i++) {
		const char *name = index->texts + index->entries[i].name;

		if (index->entries[i].kind & kinds &&
		    (!names.count || names.items[names.count - 1] != name))
			vector_push(&names, name);
	}
	return names;
}
