// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Caches compiled tables. A stripped file has the build ID of its original, and a debug file can
 * be installed at any time, so the key holds the layout of both beside the build ID.
 */
#include "lib/object/tables.h"

#include "lib/object/identity.h"
#include "lib/object/internal.h"
#include "lib/util/cleanup.h"

/* Increment it whenever the same object would be compiled to a different table. */
#define COMPILER_REVISION 10

static void add_layout(struct cache_key *key, Elf *elf)
{
	GElf_Shdr header;
	size_t size = 0;

	elf_rawfile(elf, &size);
	cache_key_add(key, &size, sizeof(size));
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		/* libdw changes the headers of debug sections when it decompresses them. */
		if (gelf_getshdr(section, &header) &&
		    ((header.sh_flags & SHF_ALLOC) || header.sh_type != SHT_PROGBITS))
			cache_key_add(key, &header, sizeof(header));
	}
}

static struct cache_key table_key(struct object *object, uint32_t format_version)
{
	/* A file can claim any build ID, so tables are not shared between file owners. */
	uint32_t scope[] = { format_version, COMPILER_REVISION, object->status.st_uid };
	AUTO_BUFFER struct buffer identity = { 0 };
	Elf *debug_file = object_debug_elf(object);
	struct cache_key key = { 0 };

	object_identity(object, &identity);
	cache_key_add(&key, scope, sizeof(scope));
	cache_key_add(&key, identity.bytes, identity.length);
	add_layout(&key, object->elf);
	if (debug_file)
		add_layout(&key, debug_file);
	return key;
}

struct cache_key object_unwind_key(struct object *object)
{
	return table_key(object, SP_UNWIND_VERSION);
}

struct cache_key object_symbols_key(struct object *object)
{
	if (!elf_section_named(object->elf, ".symtab", NULL))
		object_debug_file(object, DEBUG_SEARCH_SERVERS);
	return table_key(object, SP_SYMBOLS_VERSION);
}

static void *load(const char *kind, const struct cache_key *key,
		  const char *(*check)(const void *bytes, sp_size size))
{
	AUTO_BUFFER struct buffer contents = { 0 };

	if (!cache_load(kind, key, &contents) || check(contents.bytes, contents.length))
		return NULL;
	return take_pointer(contents.bytes);
}

struct error *object_unwind_table(struct object *object, struct sp_unwind_table **table)
{
	struct cache_key key = object_unwind_key(object);

	*table = load("unwind", &key, sp_unwind_table_check);
	if (*table)
		return NULL;

	struct error *error = compile_unwind_table(object, table);

	if (!error)
		cache_store("unwind", &key, *table, (*table)->size);
	return error;
}

struct error *object_symbol_table(struct object *object, bool demangled,
				  struct sp_symbol_table **table)
{
	struct cache_key key = object_symbols_key(object);

	cache_key_add(&key, &demangled, sizeof(demangled));
	*table = load("symbols", &key, sp_symbol_table_check);
	if (*table)
		return NULL;

	struct error *error = compile_symbol_table(object, demangled, table);

	if (!error)
		cache_store("symbols", &key, *table, (*table)->size);
	return error;
}
