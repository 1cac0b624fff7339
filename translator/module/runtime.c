// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Units are compiled in rounds: first those that define what the script needs, then those that
 * define what they need, and so on. A cached archive may thus lack units, but is never wrong.
 */
#include "translator/module/runtime.h"

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/module/elf_file.h"
#include "translator/module/kernel_features.h"
#include "translator/module/runtime_sources.h"

#define CACHE_KIND "archive"
#define ARCHIVE_NAME "runtime.a"

struct selection {
	struct build *build;
	struct name_table definers; /* see runtime_index_definitions() */
	struct name_table chosen;   /* units, by name */
	compilation_list waiting;   /* chosen, and not yet compiled */
	compilation_list *done;
	string_list needed;
	struct name_table defined;
	bool has_failure;
};

void runtime_add_to_key(const struct build *build, struct cache_key *key)
{
	cache_key_add(key, &build->runtime.digest, sizeof(build->runtime.digest));
	cache_key_add_text(key, features_forced_off());
}

static struct cache_key archive_key(const struct build *build)
{
	struct cache_key key = build->commands.key;

	runtime_add_to_key(build, &key);
	return key;
}

/* The cache's own file will not do: the linker would take its checksum for another member. */
const char *runtime_find_archive(struct build *build)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct cache_key key = archive_key(build);
	const char *path = build_path(build, ARCHIVE_NAME);

	if (!cache_load(CACHE_KIND, &key, &contents))
		return NULL;

	struct error *error = file_replace(path, contents.bytes, contents.length);

	error_free(error);
	return error ? NULL : path;
}

static struct compilation *plan_unit(const struct build *build, const char *name)
{
	struct compilation *unit = arena_new(struct compilation);
	bool is_essentials = strcmp(name, RUNTIME_ESSENTIALS) == 0;

	unit->name = name;
	unit->source = runtime_path(build, name);
	unit->environment = is_essentials || starts_with(name, "runtime/kernel/") ? KERNEL_HEADERS
										  : KERNEL_TYPES;
	unit->is_self_reliant = is_essentials;
	return unit;
}

static void choose(struct selection *selection, const char *name)
{
	if (name_table_get(&selection->chosen, name))
		return;

	struct compilation *unit = plan_unit(selection->build, name);

	name_table_put(&selection->chosen, name, unit);
	vector_push(&selection->waiting, unit);
}

static void choose_each(struct selection *selection, const string_list *names)
{
	vector_each(name, names)
		choose(selection, *name);
}

static struct error *choose_for_object(struct selection *selection, const char *path)
{
	struct elf_symbols symbols = { 0 };
	struct error *error = elf_file_read_symbols(path, &symbols);

	vector_each(symbol, &symbols.defined)
		name_table_put(&selection->defined, *symbol, *symbol);
	vector_each(symbol, &symbols.needed) {
		const string_list *definers = name_table_get(&selection->definers, *symbol);

		if (definers)
			choose_each(selection, definers);
		if (starts_with(*symbol, RUNTIME_PREFIX))
			vector_push(&selection->needed, *symbol);
	}
	return error;
}

static struct error *compile_chosen(struct selection *selection)
{
	struct error *error = NULL;

	while (!error && selection->waiting.count > 0) {
		compilation_list round = selection->waiting;

		selection->waiting = (compilation_list){ 0 };
		error = compile_files(selection->build, &round);
		vector_each(unit, &round) {
			vector_push(selection->done, *unit);
			if ((*unit)->error)
				selection->has_failure = true;
			else if (!error)
				error = choose_for_object(selection, (*unit)->object);
		}
	}
	return error;
}

static bool is_complete(const struct selection *selection)
{
	vector_each(symbol, &selection->needed)
		if (!name_table_get(&selection->defined, *symbol))
			return false;
	return true;
}

static struct error *compile_all(struct selection *selection)
{
	choose_each(selection, &selection->build->runtime.units);
	return compile_chosen(selection);
}

static struct error *compile_needed(struct selection *selection, const char *script)
{
	choose(selection, RUNTIME_ESSENTIALS);

	struct error *error = runtime_index_definitions(selection->build, &selection->definers)
		?: choose_for_object(selection, script) ?: compile_chosen(selection);

	if (error || selection->has_failure || is_complete(selection))
		return error;
	/* The index has missed a definition, or there is none. */
	return compile_all(selection);
}

/* The members are in the order of their names, so a module does not depend on earlier builds. */
static struct error *archive_units(const struct selection *selection, const char *path)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct build *build = selection->build;
	struct cache_key key = archive_key(build);
	string_list command = { 0 };

	unlink(path);
	append_words(&command, "ar", "qcsD", path, NULL);
	vector_each(name, &build->runtime.units) {
		const struct compilation *chosen = name_table_get(&selection->chosen, *name);
		struct compilation *other = chosen ? NULL : plan_unit(build, *name);

		if (chosen ? !chosen->error : compile_find_cached(build, other))
			vector_push(&command, (chosen ?: other)->object);
	}

	struct error *error =
		tool_run(build, command, "archive the runtime") ?: file_read(path, &contents);

	if (!error)
		cache_store(CACHE_KIND, &key, contents.bytes, contents.length);
	return error;
}

struct error *runtime_make_archive(struct build *build, const char *script, compilation_list *units,
				   const char **archive)
{
	struct selection selection = { .build = build, .done = units };

	build_lock(build);
	*archive = build_path(build, ARCHIVE_NAME);
	return (script ? compile_needed(&selection, script) : compile_all(&selection))
		       ?: archive_units(&selection, *archive);
}
