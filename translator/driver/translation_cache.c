// SPDX-License-Identifier: GPL-2.0-or-later
/* An entry is a header, the module's information as a list that "" ends, and the C. */
#include "translator/driver/translation_cache.h"

#include "lib/util/cleanup.h"
#include "lib/util/text.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/debuginfo.h"
#include "translator/syntax/library.h"

#define CACHE_KIND "translation"

struct header {
	bool has_embedded_c, takes_stacks;
};

struct cache_key translation_key(struct session *session, const script_list *scripts)
{
	struct cache_key key = library_digest(session);

	/* This also stands for the entry's layout. */
	cache_key_add_stamp(&key, "/proc/self/exe");
	vector_each(word, &session->options.words)
		cache_key_add_text(&key, *word);
	vector_each(script, scripts)
		cache_key_add(&key, (*script)->source->text, (*script)->source->length);
	kernel_add_to_key(session->kernel, &key);
	debuginfo_add_kernel_to_key(session->kernel, &key);
	return key;
}

bool translation_load(const struct cache_key *key, struct module_source *module)
{
	AUTO_BUFFER struct buffer entry = { 0 };

	if (!cache_load(CACHE_KIND, key, &entry))
		return false;

	const struct header *header = (const void *)entry.bytes;
	const char *next = entry.bytes + sizeof(*header);

	module->has_embedded_c = header->has_embedded_c;
	module->takes_stacks = header->takes_stacks;
	for (; *next; next += strlen(next) + 1)
		vector_push(&module->info, arena_strdup(next));
	next++;
	buffer_append(&module->code, next, entry.bytes + entry.length - next);
	return true;
}

void translation_store(const struct cache_key *key, const struct module_source *module)
{
	const struct header header = { module->has_embedded_c, module->takes_stacks };
	AUTO_BUFFER struct buffer entry = { 0 };

	buffer_append(&entry, &header, sizeof(header));
	vector_each(info, &module->info)
		put_entry(&entry, "", *info);
	put_entry(&entry, "", "");
	buffer_append(&entry, module->code.bytes, module->code.length);
	cache_store(CACHE_KIND, key, entry.bytes, entry.length);
}
