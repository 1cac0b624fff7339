// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Searches the text of the kernel's headers for the one that declares a variable or a tracepoint.
 * There are too many to compile them all; a variable's type then comes from compiling that one.
 */
#include "translator/debuginfo/declarations.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/util/cache.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/debuginfo/headers.h"
#include "translator/debuginfo/sources.h"
#include "translator/kernel/kernel.h"

#define CACHE_KIND "declaring-headers"
#define MOST_CANDIDATES 4
#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef void header_visitor(const char *path, const char *text, void *result);

/* The tree that the link "source" in `folder` names; NULL unless that has the headers. */
static const char *linked_source_tree(const struct kernel *kernel, const char *folder)
{
	const char *link = arena_printf("%s/source", folder);
	char target[PATH_MAX] = "";

	if (readlink(link, target, sizeof(target) - 1) > 0 && *target == '/' &&
	    !starts_with(target, kernel->root))
		link = arena_printf("%s%s", kernel->root, target);
	return access(arena_printf("%s/include/linux", link), R_OK) ? NULL : link;
}

/* Debian keeps what all flavours share in a second tree, and so does a build with O=. */
static const char *source_tree(const struct kernel *kernel)
{
	return linked_source_tree(kernel, kernel->modules_dir)
		       ?: linked_source_tree(kernel, kernel->build_dir) ?: kernel->build_dir;
}

static void for_each_header(const struct kernel *kernel, const char *pattern, header_visitor *visit,
			    void *result)
{
	glob_t paths;

	if (glob(arena_printf("%s/%s", source_tree(kernel), pattern), GLOB_BRACE, NULL, &paths))
		return;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		AUTO_BUFFER struct buffer text = { 0 };

		error_free(file_read(paths.gl_pathv[i], &text));
		visit(paths.gl_pathv[i], buffer_text(&text), result);
	}
	globfree(&paths);
}

struct header_search {
	const char *variable;
	struct buffer found; /* a line for each header, as #include names it */
};

static bool is_name_character(char character)
{
	return character && strchr(NAME_CHARACTERS, character);
}

/* Whether the word at `at` is in a statement with "extern", or with a macro like DECLARE_BITMAP. */
static bool may_be_declared(const char *text, const char *at, size_t length)
{
	const char *start = at;

	if (at == text || is_name_character(at[-1]) || is_name_character(at[length]))
		return false;
	while (start > text && !strchr(";}", start[-1]))
		start--;
	return memmem(start, at - start, "extern", strlen("extern")) ||
	       memmem(start, at - start, "DECLARE_", strlen("DECLARE_"));
}

static void note_candidate(const char *path, const char *text, void *result)
{
	struct header_search *search = result;
	size_t length = strlen(search->variable);
	const char *at = text;

	while ((at = strstr(at, search->variable)) && !may_be_declared(text, at, length))
		at += length;
	if (!at)
		return;
	for (const char *folder; (folder = strstr(path, "include/"));)
		path = folder + strlen("include/");
	/* The architecture's header of the same name includes a generic one, if it applies. */
	if (starts_with(path, "asm-generic/"))
		path = arena_printf("asm%s", strchr(path, '/'));
	buffer_printf(&search->found, "%s\n", path);
}

static const struct ctype *compile_declaration(struct session *session, const char *name)
{
	struct kernel *kernel = session->kernel;
	const char *pattern =
		arena_printf("{include/{linux,net,asm-generic},arch/%s/include/asm}/{,*/}*.h",
			     kernel->architecture->kbuild_name);
	struct header_search search = { .variable = name };
	const struct ctype *type = NULL;
	struct cache_key key = { 0 };
	const char *line;

	cache_key_add_text(&key, name);
	kernel_add_files_to_key(kernel, &key);
	if (!cache_load(CACHE_KIND, &key, &search.found))
		for_each_header(kernel, pattern, note_candidate, &search);
	line = buffer_text(&search.found);
	for (int i = 0; !type && *line && i < MOST_CANDIDATES; i++, line = next_line(line)) {
		int length = (int)strcspn(line, "\n");

		/* Many headers rely on their includer for the basic types. */
		type = type_in_kernel_headers(
			session, arena_printf("<linux/module.h><%.*s>", length, line), name);
		if (type)
			cache_store(CACHE_KIND, &key, line, length);
	}
	buffer_free(&search.found);
	return type;
}

const struct ctype *declared_variable_type(struct session *session, const char *name)
{
	struct name_table *known = &target_debuginfo(session->kernel)->variable_types;

	if (!name_table_get(known, name))
		name_table_put(known, name, compile_declaration(session, name) ?: &ctype_void);
	return name_table_get(known, name);
}

static const char *word_at(const char *text)
{
	text += strspn(text, BLANKS "\n");
	return arena_strndup(text, strspn(text, NAME_CHARACTERS));
}

/* Such as "rpc_", which is no tracepoint's name. */
static const char *first_word(const char *name)
{
	return arena_printf("%.*s_", (int)strcspn(name, "_"), name);
}

/* The TRACE_EVENT macros take the name first. DEFINE_EVENT takes it after the class's name. */
static void collect_tracepoints(const char *path UNUSED, const char *text, void *systems)
{
	const char *definition = strstr(text, "#define TRACE_SYSTEM ");
	const char *system =
		definition ? word_at(definition + strlen("#define TRACE_SYSTEM ")) : "";

	for (const char *line = text; *system && (line = strchr(line, '\n'));) {
		size_t length = strspn(++line, NAME_CHARACTERS);
		const char *name = line + length + 1;

		if (line[length] != '(' || !memmem(line, length, "_EVENT", strlen("_EVENT")) ||
		    memmem(line, length, "_CLASS", strlen("_CLASS")))
			continue;
		if (strncmp(line, "DEFINE_EVENT", strlen("DEFINE_EVENT")) == 0 && strchr(name, ','))
			name = strchr(name, ',') + 1;
		name = word_at(name);
		name_table_put(systems, name, system);
		name_table_put(systems, first_word(name), system);
	}
}

const char *declared_trace_system(struct session *session, const char *tracepoint)
{
	struct target_debuginfo *target = target_debuginfo(session->kernel);

	if (!target->has_trace_systems)
		for_each_header(session->kernel, "include/trace/events/*.h", collect_tracepoints,
				&target->trace_systems);
	target->has_trace_systems = true;
	return name_table_get(&target->trace_systems, tracepoint);
}

const char *likely_trace_system(struct session *session, const char *tracepoint)
{
	return declared_trace_system(session, tracepoint)
		       ?: declared_trace_system(session, first_word(tracepoint));
}
