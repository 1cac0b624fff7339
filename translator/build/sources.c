// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the whole runtime, which takes a few milliseconds, so that nothing has to list it. */
#include "translator/build/sources.h"

#include <ctype.h>
#include <fts.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/order.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"

static bool is_source(const FTSENT *entry)
{
	const char *name = entry->fts_name;

	return entry->fts_info != FTS_D && entry->fts_info != FTS_DP && name[0] != '.' &&
	       !ends_with(name, "~") && !ends_with(name, ".o");
}

static bool is_foreign_folder(const FTSENT *entry, const char *architecture)
{
	return entry->fts_info == FTS_D && entry->fts_level == 2 &&
	       strcmp(entry->fts_parent->fts_name, "arch") == 0 &&
	       strcmp(entry->fts_name, architecture) != 0;
}

static struct error *add_file(struct runtime_sources *sources, const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct error *error = file_read(path, &text);

	if (error)
		return error;

	struct runtime_file *file = arena_new(struct runtime_file);

	file->name = arena_strdup(path + strlen(sources->folder) + 1);
	file->text = arena_strndup(buffer_text(&text), text.length);
	file->length = text.length;
	file->is_unit = ends_with(file->name, ".c");
	cache_key_add_text(&file->digest, file->name);
	cache_key_add(&file->digest, file->text, file->length);
	cache_key_add(&sources->digest, &file->digest, sizeof(file->digest));
	vector_push(&sources->files, file);
	name_table_put(&sources->by_name, file->name, file);
	return NULL;
}

struct error *sources_load(struct runtime_sources *sources, const char *architecture)
{
	AUTO_FREE char *folder = path_of_data("runtime");
	char *parts[] = { arena_printf("%s/include", folder), arena_printf("%s/core", folder),
			  arena_printf("%s/kernel", folder), NULL };
	FTS *walk = fts_open(parts, FTS_LOGICAL | FTS_NOCHDIR, order_files);
	struct error *error = NULL;

	if (!walk)
		return error_from_errno("cannot read '%s'", folder);
	sources->folder = arena_strdup(folder);
	for (FTSENT *entry; !error && (entry = fts_read(walk));) {
		if (is_foreign_folder(entry, architecture))
			fts_set(walk, entry, FTS_SKIP);
		else if (is_source(entry))
			error = add_file(sources, entry->fts_path);
	}
	fts_close(walk);

	static const char *const required[] = { RUNTIME_ENTRY, RUNTIME_PRELUDE, RUNTIME_FEATURES };

	for (size_t i = 0; i < COUNT_OF(required) && !error; i++)
		if (!sources_find(sources, required[i]))
			error = error_new("'%s/%s' is missing", folder, required[i]);
	return error_advise(error, "the runtime's sources are incomplete: install Spile again");
}

struct runtime_file *sources_find(const struct runtime_sources *sources, const char *name)
{
	return name_table_get(&sources->by_name, name);
}

bool unit_is_kernel_code(const struct runtime_file *unit)
{
	return starts_with(unit->name, "kernel/");
}

static struct runtime_file *find_beside(const struct runtime_sources *sources, const char *includer,
					const char *name)
{
	const char *end = strrchr(includer, '/');

	for (; end && starts_with(name, "../"); name += strlen("../"))
		end = memrchr(includer, '/', end - includer);

	AUTO_FREE char *path =
		must_printf("%.*s%s", end ? (int)(end - includer) + 1 : 0, includer, name);

	return sources_find(sources, path);
}

/* `operand` follows "#include". NULL for a header of the kernel's. */
static struct runtime_file *find_included(const struct runtime_sources *sources,
					  const struct runtime_file *includer, const char *operand)
{
	operand += strspn(operand, " \t");
	if (*operand != '"' && *operand != '<')
		return NULL;

	AUTO_FREE char *name = must_printf("%.*s", (int)strcspn(operand + 1, "\">\n"), operand + 1);
	struct runtime_file *beside =
		*operand == '"' ? find_beside(sources, includer->name, name) : NULL;

	return beside ? beside : find_beside(sources, "include/", name);
}

static void add_with_includes(const struct runtime_sources *sources, struct runtime_file *file,
			      const struct runtime_file *root, struct cache_key *key)
{
	if (!file || file->last_includer == root)
		return;
	file->last_includer = root;
	cache_key_add(key, &file->digest, sizeof(file->digest));
	for (const char *at = file->text; (at = strstr(at, "#include"));) {
		at += strlen("#include");
		add_with_includes(sources, find_included(sources, file, at), root, key);
	}
}

void sources_add_to_key(const struct runtime_sources *sources, struct runtime_file *file,
			struct cache_key *key)
{
	add_with_includes(sources, file, file, key);
}

/* In formatted code, a definition that other units can use starts in the first column. */
static bool may_define(const char *line)
{
	return (isalpha((unsigned char)*line) || *line == '_') && !starts_with(line, "static ") &&
	       !starts_with(line, "extern ") && !starts_with(line, "typedef ");
}

static void index_line(struct runtime_sources *sources, struct runtime_file *unit, const char *line)
{
	const char *end = line + strcspn(line, "=\n");

	for (const char *word = line; word < end;) {
		size_t length = identifier_length(word);

		/* A type's name is followed by a space, and then by more than "=". */
		if (length > 0 && (word[length] != ' ' || word + length + 1 == end))
			name_table_put(&sources->definers, arena_strndup(word, length), unit);
		if (length > 0 && word[length] == '(' && islower((unsigned char)*word))
			return;
		word += length > 0 ? length : 1;
	}
}

struct runtime_file *sources_likely_definer(struct runtime_sources *sources, const char *symbol)
{
	if (!sources->definers.entries) {
		vector_each(file, &sources->files) {
			if (!(*file)->is_unit)
				continue;
			for (const char *line = (*file)->text; *line; line = next_line(line))
				if (may_define(line))
					index_line(sources, *file, line);
		}
	}
	return name_table_get(&sources->definers, symbol);
}
