// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the library's files, indexes the names in them, and parses each on first need. */
#include "translator/syntax/library.h"

#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/util/cleanup.h"
#include "lib/util/order.h"
#include "lib/util/paths.h"
#include "lib/util/wildcard.h"
#include "translator/kernel/kernel.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/preprocess.h"
#include "translator/syntax/print.h"
#include "translator/syntax/skim.h"

#define NUMBERED_ARGUMENTS 32 /* argv_1 to argv_32 */

struct library_file {
	const struct source *source;
	struct defined_names names;
	struct script *script; /* NULL until it is parsed, and if that failed */
	bool is_parsed;
	bool reads_arguments;
};

typedef VECTOR(struct library_file *) file_list;

struct library {
	bool reads_included;   /* the files that are being added are from an -I folder */
	bool reads_systemtaps; /* and that is SystemTap's own tapset */
	file_list files;
	struct cache_key digest;
	struct name_table macros;
	struct name_table seen;				/* files, by device and inode */
	struct name_table definers[LIBRARY_NAME_KINDS]; /* of file_list */
	string_list names[LIBRARY_NAME_KINDS];
};

static struct source *as_library(struct source *source)
{
	source->is_library = true;
	source->is_trusted = true;
	return source;
}

static struct library_file *add_file(struct library *library, struct source *source)
{
	struct library_file *file = arena_new(struct library_file);

	source->is_included = library->reads_included;
	file->source = as_library(source);
	vector_push(&library->files, file);
	return file;
}

static struct script *parsed(struct session *session, struct library_file *file)
{
	if (!file->is_parsed)
		file->script = parse_source(session, file->source);
	file->is_parsed = true;
	for (size_t i = 0; file->reads_arguments && i < session->options.script_arguments.count;
	     i++)
		session->used_arguments[i] = true;
	return file->script;
}

static bool is_new_file(struct library *library, const struct stat *status)
{
	const char *identity =
		arena_printf("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
	bool is_new = !name_table_get(&library->seen, identity);

	name_table_put(&library->seen, identity, identity);
	return is_new;
}

static struct diagnostic *load_macros(struct session *session, const struct source *source)
{
	token_list rest = { 0 };
	struct diagnostic *problem = preprocess(session, source, &session->library->macros, &rest);

	if (problem || !rest.count)
		return problem;
	problem = diagnostic_new(PARSE_ERROR, "macro-library", rest.items[0]->span,
				 "expected '@define', found %s", token_description(rest.items[0]));
	return diagnostic_hint(problem,
			       "a .stpm file holds only macros; put the rest in a .stp file");
}

static void load_file(struct session *session, const char *path, bool holds_macros)
{
	struct source *source;
	struct error *error = source_read(arena_strdup(path), &source);
	struct diagnostic *problem = NULL;

	cache_key_add_text(&session->library->digest, path);
	if (!error)
		cache_key_add(&session->library->digest, source->text, source->length);
	if (error)
		problem = diagnostic_from_error("library-file", (struct span){ 0 }, error);
	else if (session->library->reads_systemtaps &&
		 !memmem(source->text, source->length, "process(", strlen("process(")))
		return;
	else if (holds_macros)
		problem = load_macros(session, as_library(source));
	else
		add_file(session->library, source);
	if (problem)
		diagnostic_report(problem);
}

/* A folder that is named for an architecture, a runtime or a kernel serves only that one. */
static bool serves_target(const struct kernel *kernel, const char *folder)
{
	static const char *const special[] = { "x86_64", "i386", "arm64", "arm", "powerpc", "s390",
					       "riscv",	 "mips", "ia64",  "bpf", "dyninst" };
	size_t length = strlen(folder);

	if (fnmatch("[0-9]*.[0-9]*", folder, 0) == 0)
		return !strncmp(kernel->release, folder, length) &&
		       strchr(".-", kernel->release[length]);
	for (size_t i = 0; i < COUNT_OF(special); i++)
		if (!strcmp(folder, special[i]))
			return !strcmp(folder, kernel->architecture->name);
	return folder[0] != '.';
}

/*
 * Packages install their tapsets beside SystemTap's own, which is written for its runtime and
 * defines the same names as ours. From that folder only files that probe a program are taken.
 */
static bool is_systemtaps_tapset(const char *folder)
{
	return !access(arena_printf("%s/linux", folder), F_OK) &&
	       !access(arena_printf("%s/dyninst", folder), F_OK);
}

static void load_folder(struct session *session, const char *folder)
{
	struct stat status;

	if (stat(folder, &status)) {
		diagnostic_report(diagnostic_new(WARNING, "library-folder", (struct span){ 0 },
						 "there is no tapset folder '%s'", folder));
		return;
	}

	session->library->reads_systemtaps = is_systemtaps_tapset(folder);

	FTS *walk = fts_open((char *[]){ (char *)folder, NULL }, FTS_LOGICAL, order_files);

	if (!walk)
		out_of_memory();
	for (FTSENT *entry; (entry = fts_read(walk));) {
		bool holds_macros = fnmatch("*.stpm", entry->fts_name, FNM_PERIOD) == 0;

		if (entry->fts_info == FTS_D && entry->fts_level > FTS_ROOTLEVEL &&
		    (!serves_target(session->kernel, entry->fts_name) ||
		     (session->library->reads_systemtaps && !strcmp(entry->fts_name, "linux"))))
			fts_set(walk, entry, FTS_SKIP);
		if (entry->fts_info == FTS_F &&
		    (holds_macros || fnmatch("*.stp", entry->fts_name, FNM_PERIOD) == 0) &&
		    is_new_file(session->library, entry->fts_statp))
			load_file(session, entry->fts_path, holds_macros);
	}
	fts_close(walk);
}

static void add_argument_globals(struct session *session)
{
	const string_list *arguments = &session->options.script_arguments;
	const char *count = arena_printf("global argc = %zu\n", arguments->count);
	AUTO_BUFFER struct buffer text = { 0 };

	add_file(session->library, source_new("<argc>", count, strlen(count)));
	/* Element 0 gives the array its types when there are no arguments. */
	buffer_printf(&text, "global argv\nprobe begin(%d) {\nargv[0] = \"\"\ndelete argv[0]\n",
		      INT32_MIN);
	for (size_t i = 0; i < arguments->count; i++) {
		buffer_printf(&text, "argv[%zu] = ", i + 1);
		print_string_literal(&text, arguments->items[i], strlen(arguments->items[i]));
		buffer_putc(&text, '\n');
	}
	buffer_puts(&text, "}\n");
	add_file(session->library, source_new("<argv>", text.bytes, text.length))->reads_arguments =
		true;

	buffer_resize(&text, 0);
	for (size_t i = 0; i < NUMBERED_ARGUMENTS; i++) {
		const char *argument = i < arguments->count ? arguments->items[i] : "";

		buffer_printf(&text, "global argv_%zu = ", i + 1);
		print_string_literal(&text, argument, strlen(argument));
		buffer_putc(&text, '\n');
	}
	add_file(session->library, source_new("<argv_N>", text.bytes, text.length))
		->reads_arguments = true;
}

static void index_name(struct library *library, enum library_name_kind kind, const char *name,
		       struct library_file *file)
{
	file_list *definers = name_table_get(&library->definers[kind], name);

	if (!definers) {
		definers = arena_new(file_list);
		name_table_put(&library->definers[kind], name, definers);
		vector_push(&library->names[kind], name);
	}
	if (!definers->count || definers->items[definers->count - 1] != file)
		vector_push(definers, file);
}

static void index_file(struct session *session, struct library_file *file)
{
	if (!skim_names(file->source, &file->names) && parsed(session, file))
		file->names = script_names(file->script);
	for (int kind = 0; kind < LIBRARY_NAME_KINDS; kind++)
		vector_each(name, &file->names.of_kind[kind])
			index_name(session->library, kind, *name, file);
}

bool library_open(struct session *session)
{
	AUTO_FREE char *tapset = path_of_data("tapset");
	unsigned int errors = diagnostic_error_count();
	struct stat script;

	session->library = arena_new(struct library);
	session->used_arguments = arena_alloc(session->options.script_arguments.count + 1);
	/* With "-I ." the user's script is not part of the library as well. */
	if (session->options.script_file && !stat(session->options.script_file, &script))
		is_new_file(session->library, &script);
	load_folder(session, tapset);
	session->library->reads_included = true;
	vector_each(folder, &session->options.include_dirs)
		load_folder(session, *folder);
	session->library->reads_included = false;
	add_argument_globals(session);
	vector_each(file, &session->library->files)
		index_file(session, *file);
	return diagnostic_error_count() == errors;
}

size_t library_file_count(const struct session *session)
{
	return session->library->files.count;
}

struct cache_key library_digest(const struct session *session)
{
	return session->library->digest;
}

static bool defines_match(const string_list *names, const char *pattern)
{
	vector_each(name, names)
		if (wildcard_matches(pattern, *name))
			return true;
	return false;
}

script_list library_find(struct session *session, enum library_name_kind kind, const char *name)
{
	bool is_pattern = strchr(name, '*');
	const file_list *files = is_pattern
					 ? &session->library->files
					 : name_table_get(&session->library->definers[kind], name);
	script_list scripts = { 0 };

	for (size_t i = 0; files && i < files->count; i++) {
		struct library_file *file = files->items[i];

		if ((!is_pattern || defines_match(&file->names.of_kind[kind], name)) &&
		    parsed(session, file))
			vector_push(&scripts, file->script);
	}
	return scripts;
}

string_list library_names(struct session *session, enum library_name_kind kind)
{
	string_list names = { 0 };

	vector_each(name, &session->library->names[kind])
		vector_push(&names, *name);
	return names;
}

const struct macro *library_macro(struct session *session, const char *name)
{
	return session->library ? name_table_get(&session->library->macros, name) : NULL;
}

struct script *library_parse_generated(struct session *session, const char *name, const char *text)
{
	return parse_source(session, as_library(source_new(name, text, strlen(text))));
}
