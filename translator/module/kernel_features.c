// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * All compile tests go into one file, each in a function that claims to come from a file named
 * after its macro. A test has failed if any message of the compiler's mentions that name.
 */
#include "translator/module/kernel_features.h"

#include <stdlib.h>

#include "lib/util/file.h"
#include "translator/module/compiler.h"
#include "translator/module/exports.h"
#include "lib/util/text.h"

#define FORCED_OFF_VARIABLE "SPILE_WITHOUT_FEATURES"

struct feature {
	const char *macro;
	bool is_export;
	const char *subject; /* the symbol or the header */
	const char *statements;
};

typedef VECTOR(struct feature) feature_list;

static const char *next_word(char **rest)
{
	if (!*rest)
		return "";
	*rest += strspn(*rest, " \t");
	return strsep(rest, " \t");
}

static struct error *parse_list(const char *text, feature_list *features)
{
	char *lines = arena_strdup(text);

	for (char *line; (line = strsep(&lines, "\n"));) {
		struct feature feature = { .macro = next_word(&line) };
		const char *kind = next_word(&line);

		if (!*feature.macro || *feature.macro == '#')
			continue;
		feature.is_export = strcmp(kind, "export") == 0;
		feature.subject = next_word(&line);
		feature.statements = line ? line : "";
		if (!*feature.subject || (!feature.is_export && strcmp(kind, "compile") != 0))
			return error_new("the test for %s in " FEATURE_LIST " is malformed",
					 feature.macro);
		vector_push(features, feature);
	}
	return NULL;
}

static struct error *write_tests(const feature_list *features, const char *path)
{
	AUTO_BUFFER struct buffer code = { 0 };

	vector_each(feature, features)
		if (!feature->is_export)
			buffer_printf(&code, "#if __has_include(<%s>)\n#include <%s>\n#endif\n",
				      feature->subject, feature->subject);
	vector_each(feature, features) {
		if (feature->is_export)
			continue;
		buffer_printf(&code, "#line 1 \"%s\"\n#if !__has_include(<%s>)\n#error\n#endif\n",
			      feature->macro, feature->subject);
		buffer_printf(&code, "static void __maybe_unused test_%s(void) { %s }\n",
			      feature->macro, feature->statements);
	}
	/* Shows that the compiler got to the end. */
	buffer_puts(&code, "#line 1 \"SP_END\"\n#error\n");
	return file_replace(path, code.bytes, code.length);
}

static struct error *run_tests(struct build *build, const feature_list *features,
			       struct buffer *messages)
{
	const char *path = build_path(build, "features.c");
	struct process process = { 0 };
	struct error *error = write_tests(features, path);

	if (error)
		return error;

	string_list command = compiler_command(build, NO_HEADERS);

	build_progress(build, "testing the kernel's features");
	if (*kernel_config(build->kernel, "CONFIG_CC_IS_CLANG"))
		vector_push(&command, "-ferror-limit=0");
	if (compiler_is_gcc(build))
		vector_push(&command, GCC_UNTRACKED_MACROS);
	append_words(&command, "-include", build->prelude, "-fsyntax-only", path, NULL);
	error = tool_start(build, command, &process);
	process_wait(&process, messages);
	if (!error && !strstr(buffer_text(messages), "SP_END:"))
		return error_new("cannot test the kernel's features:\n%s", buffer_text(messages));
	return error;
}

/* Appends the macro of each feature that is present, and a NUL. */
static struct error *detect(struct build *build, const feature_list *features,
			    struct buffer *present)
{
	AUTO_BUFFER struct buffer messages = { 0 };
	struct error *error = exports_load(build) ?: run_tests(build, features, &messages);

	vector_each(feature, features)
		if (feature->is_export
			    ? exports_find(build, feature->subject, NULL)
			    : !strstr(buffer_text(&messages), arena_printf("%s:", feature->macro)))
			put_entry(present, "", feature->macro);
	return error;
}

const char *features_forced_off(void)
{
	return getenv(FORCED_OFF_VARIABLE) ?: "";
}

static struct error *find_forced_off(const feature_list *features, struct name_table *macros)
{
	char *names = arena_strdup(features_forced_off());

	for (const char *name; (name = strsep(&names, ", "));) {
		const char *macro = arena_printf("SP_HAVE_%s", name);
		bool is_known = !*name;

		vector_each(feature, features)
			is_known |= strcmp(feature->macro, macro) == 0;
		if (!is_known)
			return error_advise(error_new(FORCED_OFF_VARIABLE
						      " names '%s', which is no feature test",
						      name),
					    "give names from " FEATURE_LIST ", without SP_HAVE_");
		name_table_put(macros, macro, macro);
	}
	return NULL;
}

struct error *features_detect(struct build *build)
{
	AUTO_BUFFER struct buffer list = { 0 }, present = { 0 };
	struct cache_key key = build->commands.key;
	struct name_table forced_off = { 0 };
	feature_list features = { 0 };

	if (build->features.count > 0)
		return NULL;

	struct error *error = file_read(runtime_path(build, FEATURE_LIST), &list)
		?: parse_list(buffer_text(&list), &features) ?: find_forced_off(&features, &forced_off);

	cache_key_add_text(&key, buffer_text(&list));
	if (!error && !cache_load("feature-macros", &key, &present)) {
		error = detect(build, &features, &present);
		if (!error)
			cache_store("feature-macros", &key, buffer_text(&present), present.length);
	}
	for (size_t at = 0; at < present.length; at += strlen(present.bytes + at) + 1)
		if (!name_table_get(&forced_off, present.bytes + at))
			vector_push(&build->features, arena_printf("-D%s=1", present.bytes + at));
	return error;
}
