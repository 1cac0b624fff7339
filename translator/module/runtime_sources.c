// SPDX-License-Identifier: GPL-2.0-or-later
/* Every .c file under formats/ and runtime/ belongs to the runtime, so nothing has to list them. */
#include "translator/module/runtime_sources.h"

#include <fts.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/order.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"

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

static bool is_included(const char *name, const char *essentials)
{
	return strstr(essentials, arena_printf("\n#include \"%s\"", strchr(name, '/') + 1));
}

static struct error *add_source(struct runtime_sources *runtime, const char *path,
				const char *essentials)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *name = path + strlen(runtime->top) + 1;
	struct error *error = file_read(path, &text);

	cache_key_add_text(&runtime->digest, name);
	cache_key_add(&runtime->digest, buffer_text(&text), text.length);
	if (ends_with(name, ".c"))
		vector_push(is_included(name, essentials) ? &runtime->essentials : &runtime->units,
			    arena_strdup(name));
	return error;
}

struct error *runtime_find_sources(struct build *build)
{
	AUTO_BUFFER struct buffer essentials = { 0 };
	AUTO_FREE char *data = path_of_data(".");
	AUTO_FREE char *top = realpath(data, NULL);

	build->runtime.top = arena_strdup(top ?: data);

	char *folders[] = { (char *)runtime_path(build, "formats"),
			    (char *)runtime_path(build, "runtime"), NULL };
	FTS *walk = fts_open(folders, FTS_LOGICAL | FTS_NOCHDIR, order_files);

	if (!walk)
		return error_from_errno("cannot read '%s'", build->runtime.top);

	struct error *error = file_read(runtime_path(build, RUNTIME_ESSENTIALS), &essentials);

	for (FTSENT *entry; !error && (entry = fts_read(walk));) {
		if (is_other_architecture(build, entry))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_NS || is_source(entry))
			error = add_source(&build->runtime, entry->fts_path,
					   buffer_text(&essentials));
	}
	fts_close(walk);
	return error_advise(error, "the runtime's sources are incomplete: install Spile again");
}

/* How much of a line may name globals that it defines: all before parameters or an initializer. */
static size_t declarators_length(const char *line)
{
	size_t first_word = identifier_length(line);

	if (!first_word || starts_with(line, "static ") || starts_with(line, "extern "))
		return 0;
	/* A macro that defines a variable has the name among its arguments. */
	if (isupper((unsigned char)*line) && line[first_word] == '(')
		return strcspn(line, ")\n");
	return strcspn(line, "(=;{\n");
}

/* The names of types get in too, which costs a needless compilation at worst. */
static void index_line(const char *line, const char *unit, struct name_table *definers)
{
	const char *end = line + declarators_length(line);

	for (const char *word = line; word < end; word += identifier_length(word) ?: 1) {
		if (!starts_with(word, RUNTIME_PREFIX))
			continue;

		const char *symbol = arena_strndup(word, identifier_length(word));
		string_list *units = name_table_get(definers, symbol) ?: arena_new(string_list);

		add_once(units, unit);
		name_table_put(definers, symbol, units);
	}
}

static struct error *index_file(const char *path, const char *unit, struct name_table *definers)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct error *error = file_read(path, &text);

	for (const char *line = buffer_text(&text); *line; line = next_line(line))
		index_line(line, unit, definers);
	return error;
}

struct error *runtime_index_definitions(const struct build *build, struct name_table *definers)
{
	struct error *error = NULL;

	vector_each(name, &build->runtime.units)
		error = error ?: index_file(runtime_path(build, *name), *name, definers);
	vector_each(name, &build->runtime.essentials)
		error = error
				?: index_file(runtime_path(build, *name), RUNTIME_ESSENTIALS,
					      definers);
	return error;
}
