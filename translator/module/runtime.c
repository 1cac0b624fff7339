// SPDX-License-Identifier: GPL-2.0-or-later
/* Every .c file under formats/ and runtime/ belongs to the runtime, so nothing has to list them. */
#include "translator/module/runtime.h"

#include <fts.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/order.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"

#define CACHE_KIND "archive"

static bool is_other_architecture(const struct build *build, const FTSENT *entry)
{
	return entry->fts_info == FTS_D && entry->fts_level > 1 &&
	       strcmp(entry->fts_parent->fts_name, "arch") == 0 &&
	       strcmp(entry->fts_name, build->kernel->architecture->kbuild_name) != 0;
}

static bool is_source(const FTSENT *entry)
{
	const char *name = entry->fts_name;

	return entry->fts_info != FTS_DP && name[0] != '.' &&
	       (ends_with(name, ".c") || ends_with(name, ".h") || ends_with(name, ".list"));
}

static struct error *add_source(struct runtime_sources *runtime, const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *name = path + strlen(runtime->top) + 1;
	struct error *error = file_read(path, &text);

	cache_key_add_text(&runtime->digest, name);
	cache_key_add(&runtime->digest, buffer_text(&text), text.length);
	if (ends_with(name, ".c"))
		vector_push(&runtime->units, arena_strdup(name));
	return error;
}

struct error *runtime_find_sources(struct build *build)
{
	AUTO_FREE char *data = path_of_data(".");
	AUTO_FREE char *top = realpath(data, NULL);

	build->runtime.top = arena_strdup(top ?: data);

	char *folders[] = { (char *)runtime_path(build, "formats"),
			    (char *)runtime_path(build, "runtime"), NULL };
	FTS *walk = fts_open(folders, FTS_LOGICAL | FTS_NOCHDIR, order_files);
	struct error *error = NULL;

	if (!walk)
		return error_from_errno("cannot read '%s'", build->runtime.top);
	for (FTSENT *entry; !error && (entry = fts_read(walk));) {
		if (is_other_architecture(build, entry))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_NS || is_source(entry))
			error = add_source(&build->runtime, entry->fts_path);
	}
	fts_close(walk);
	return error_advise(error, "the runtime's sources are incomplete: install Spile again");
}

/* These only spare the first build some work, so a list that is out of date does no harm. */
static bool is_optional(const char *unit)
{
	static const char *const units[] = {
		"runtime/core/backtrace_store.c",
		"runtime/core/context.c",
		"runtime/core/escape.c",
		"runtime/core/floating_point.c",
		"runtime/core/floating_point_text.c",
		"runtime/core/histogram.c",
		"runtime/core/iteration.c",
		"runtime/core/regex.c",
		"runtime/core/sort.c",
		"runtime/core/string_functions.c",
		"runtime/kernel/current.c",
		"runtime/kernel/hook.c",
		"runtime/kernel/removal.c",
		"runtime/kernel/targets.c",
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strcmp(unit, units[i]) == 0)
			return true;
	return false;
}

static enum runtime_part part_of(const char *unit)
{
	const char *folder = arena_strndup(unit, strrchr(unit, '/') - unit);

	if (strcmp(folder, "runtime/core") == 0 || strcmp(folder, "runtime/kernel") == 0)
		return is_optional(unit) ? RUNTIME_LANGUAGE : RUNTIME_SESSION;
	if (strcmp(folder, "formats") == 0 || strstr(folder, "/unwind") ||
	    strstr(folder, "/stacks") || strstr(folder, "/interpreters"))
		return RUNTIME_STACKS;
	return RUNTIME_PROBES;
}

static struct cache_key archive_key(const struct build *build, enum runtime_part part)
{
	struct cache_key key = build->commands.key;

	cache_key_add(&key, &build->runtime.digest, sizeof(build->runtime.digest));
	vector_each(flag, &build->features)
		cache_key_add_text(&key, *flag);
	vector_each(unit, &build->runtime.units)
		if (part_of(*unit) == part)
			cache_key_add_text(&key, *unit);
	return key;
}

static const char *archive_path(const struct build *build, enum runtime_part part)
{
	return build_path(build, arena_printf("runtime%d.a", part));
}

/* The cache's own file will not do: the linker would take its checksum for another member. */
const char *runtime_find_archive(struct build *build, enum runtime_part part)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct cache_key key = archive_key(build, part);
	const char *path = archive_path(build, part);

	if (!cache_load(CACHE_KIND, &key, &contents))
		return NULL;

	struct error *error = file_replace(path, contents.bytes, contents.length);

	error_free(error);
	return error ? NULL : path;
}

static struct compilation *plan_unit(const struct build *build, const char *name)
{
	struct compilation *unit = arena_new(struct compilation);

	unit->name = name;
	unit->source = runtime_path(build, name);
	unit->environment = starts_with(name, "runtime/kernel/") ? KERNEL_HEADERS : KERNEL_TYPES;
	return unit;
}

struct error *runtime_make_archive(struct build *build, enum runtime_part part,
				   compilation_list *units, const char **archive)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct cache_key key = archive_key(build, part);
	compilation_list members = { 0 };
	string_list command = { 0 };

	vector_each(name, &build->runtime.units)
		if (part_of(*name) == part)
			vector_push(&members, plan_unit(build, *name));
	build_lock(build);

	struct error *error = compile_files(build, &members);

	if (error)
		return error;
	*archive = archive_path(build, part);
	unlink(*archive);
	append_words(&command, "ar", "qcsD", *archive, NULL);
	vector_each(member, &members) {
		vector_push(units, *member);
		if (!(*member)->error)
			vector_push(&command, (*member)->object);
	}
	error = tool_run(build, command, "archive the runtime") ?: file_read(*archive, &contents);
	if (!error)
		cache_store(CACHE_KIND, &key, contents.bytes, contents.length);
	return error;
}
