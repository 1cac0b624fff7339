// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Resolution goes in rounds. Each round guesses from the sources which units define the symbols
 * that are still missing, gets their objects, and takes those that really do. A wrong guess costs
 * only time: a round that gains nothing is repeated with a wider search.
 */
#include "translator/build/units.h"

#include <sys/sysinfo.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/compile.h"
#include "translator/build/elf_file.h"
#include "translator/build/exports.h"
#include "lib/util/text.h"

#define RUNTIME_PREFIX "sp_"

enum search {
	SEARCH_DEFINITIONS,
	SEARCH_MENTIONS,
	SEARCH_EVERYWHERE, /* for names that macros paste together */
	SEARCH_EXHAUSTED,
};

struct unit {
	struct runtime_file *file;
	struct cache_key key;
	struct compilation compilation;
	const char *object;
	struct elf_symbols symbols;
	bool is_linked;
};

typedef VECTOR(struct unit *) unit_list;

struct resolver {
	struct build *build;
	string_list *objects;
	struct name_table units;    /* by file name: those that were asked for */
	struct name_table definers; /* by symbol: the units whose objects were read */
	struct name_table seen;	    /* symbols that are defined, exported or in `missing` */
	string_list missing;
	unit_list wanted; /* in this round */
};

static struct error *read_symbols(const char *object, struct elf_symbols *symbols)
{
	AUTO_ELF_FILE struct elf_file file = { 0 };
	struct error *error = elf_file_open(&file, object, false);

	if (!error)
		*symbols = elf_file_symbols(&file);
	return error;
}

static void note_definitions(struct resolver *resolver, const struct elf_symbols *symbols)
{
	vector_each(symbol, &symbols->defined)
		name_table_put(&resolver->seen, *symbol, *symbol);
}

static void note_needs(struct resolver *resolver, const struct elf_symbols *symbols)
{
	vector_each(symbol, &symbols->needed) {
		if (name_table_get(&resolver->seen, *symbol))
			continue;
		name_table_put(&resolver->seen, *symbol, *symbol);
		if (!exports_find(resolver->build, *symbol, NULL))
			vector_push(&resolver->missing, *symbol);
	}
}

static void want(struct resolver *resolver, struct runtime_file *file)
{
	const struct build *build = resolver->build;

	if (!file || !file->is_unit || name_table_get(&resolver->units, file->name))
		return;

	struct unit *unit = arena_new(struct unit);

	unit->file = file;
	unit->key = build->recipe.key;
	if (unit_is_kernel_code(file)) {
		unit->key = build->prelude_key;
		vector_each(flag, &build->features)
			cache_key_add_text(&unit->key, *flag);
	}
	sources_add_to_key(&build->runtime, file, &unit->key);
	name_table_put(&resolver->units, file->name, unit);
	vector_push(&resolver->wanted, unit);
}

static void want_candidates(struct resolver *resolver, const char *symbol, enum search search)
{
	struct runtime_sources *runtime = &resolver->build->runtime;

	if (search == SEARCH_DEFINITIONS) {
		want(resolver, sources_likely_definer(runtime, symbol));
		return;
	}
	vector_each(file, &runtime->files)
		if (search == SEARCH_MENTIONS ? strstr((*file)->text, symbol) != NULL
					      : starts_with(symbol, RUNTIME_PREFIX))
			want(resolver, *file);
}

/* Returns those that the cache lacks. */
static unit_list find_cached(const unit_list *units)
{
	unit_list absent = { 0 };

	vector_each(unit, units) {
		AUTO_FREE char *object = cache_find_file("unit", &(*unit)->key);

		if (object)
			(*unit)->object = arena_strdup(object);
		else
			vector_push(&absent, *unit);
	}
	return absent;
}

static struct error *start_unit(struct build *build, struct unit *unit)
{
	const char *name = unit->file->name;
	char *object = arena_printf("%.*so", (int)strlen(name) - 1, name);

	for (char *slash = object; (slash = strchr(slash, '/'));)
		*slash = '-';
	unit->object = build_path(build, object);
	unit->compilation = (struct compilation){
		.source = arena_printf("%s/%s", build->runtime.folder, name),
		.object = unit->object,
		.action = arena_printf("compile the runtime for kernel %s", build->kernel->release),
	};
	return compile_start(build, &unit->compilation,
			     unit_is_kernel_code(unit->file) ? KERNEL_HEADERS : KERNEL_TYPES);
}

static struct error *finish_unit(struct build *build, struct unit *unit)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	build_progress(build, unit->file->name);

	struct error *error = compile_finish(build, &unit->compilation);

	if (!error)
		error = file_read(unit->object, &contents);
	if (!error)
		cache_store("unit", &unit->key, contents.bytes, contents.length);
	return error;
}

static struct error *compile_units(struct build *build, const unit_list *units)
{
	/* One more than there are CPUs, because they are waited for in order. */
	size_t parallel = get_nprocs() + 1;
	struct error *error = NULL;
	size_t started = 0, finished = 0;

	while (!error && finished < units->count) {
		if (started < units->count && started - finished < parallel)
			error = start_unit(build, units->items[started++]);
		else
			error = finish_unit(build, units->items[finished++]);
	}
	vector_each(unit, units)
		process_wait(&(*unit)->compilation.process, NULL);
	return error;
}

static struct error *load_wanted(struct resolver *resolver)
{
	unit_list wanted = resolver->wanted;
	unit_list absent = find_cached(&wanted);

	resolver->wanted = (unit_list){ 0 };
	if (absent.count > 0) {
		build_lock(resolver->build);
		absent = find_cached(&absent);
	}

	struct error *error = compile_units(resolver->build, &absent);

	vector_each(unit, &wanted) {
		if (!error)
			error = read_symbols((*unit)->object, &(*unit)->symbols);
		vector_each(symbol, &(*unit)->symbols.defined)
			name_table_put(&resolver->definers, *symbol, *unit);
	}
	return error;
}

static void link_unit(struct resolver *resolver, struct unit *unit)
{
	if (unit->is_linked)
		return;
	unit->is_linked = true;
	vector_push(resolver->objects, unit->object);
	note_definitions(resolver, &unit->symbols);
	note_needs(resolver, &unit->symbols);
}

/* False if no missing symbol was found. */
static bool link_definers(struct resolver *resolver)
{
	string_list missing = resolver->missing;
	bool has_gained = false;

	resolver->missing = (string_list){ 0 };
	vector_each(symbol, &missing) {
		struct unit *unit = name_table_get(&resolver->definers, *symbol);

		if (unit)
			link_unit(resolver, unit);
		else
			vector_push(&resolver->missing, *symbol);
		has_gained |= unit != NULL;
	}
	return has_gained;
}

static struct error *report_missing(const struct resolver *resolver)
{
	AUTO_BUFFER struct buffer names = { 0 };

	vector_each(symbol, &resolver->missing)
		buffer_printf(&names, "%s'%s'", names.length > 0 ? ", " : "", *symbol);
	return error_advise(
		error_new(
			"the module needs %s, which kernel %s does not export and the runtime does not define",
			buffer_text(&names), resolver->build->kernel->release),
		"embedded C may call only exported functions; otherwise the kernel lacks an option that the script needs");
}

static struct error *note_given_objects(struct resolver *resolver)
{
	VECTOR(struct elf_symbols) given = { 0 };

	vector_each(object, resolver->objects) {
		struct elf_symbols symbols = { 0 };
		struct error *error = read_symbols(*object, &symbols);

		if (error)
			return error;
		note_definitions(resolver, &symbols);
		vector_push(&given, symbols);
	}
	vector_each(symbols, &given)
		note_needs(resolver, symbols);
	return NULL;
}

struct error *units_resolve(struct build *build, string_list *objects)
{
	struct resolver resolver = { .build = build, .objects = objects };
	struct error *error = note_given_objects(&resolver);
	enum search search = SEARCH_DEFINITIONS;

	want(&resolver, sources_find(&build->runtime, RUNTIME_ENTRY));
	while (!error && resolver.missing.count > 0) {
		if (search == SEARCH_EXHAUSTED)
			return report_missing(&resolver);
		vector_each(symbol, &resolver.missing)
			if (!name_table_get(&resolver.definers, *symbol))
				want_candidates(&resolver, *symbol, search);
		error = load_wanted(&resolver);
		search = link_definers(&resolver) ? SEARCH_DEFINITIONS : search + 1;
	}
	return error;
}
