// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * All compile tests go into one file, each in a function that claims to come from a file named
 * after its macro. A test has failed if any message of the compiler's mentions that name.
 */
#include "translator/build/feature_tests.h"

#include "lib/util/file.h"
#include "translator/build/compile.h"
#include "translator/build/exports.h"
#include "lib/util/text.h"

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
			return error_new("the test for %s in " RUNTIME_FEATURES " is malformed",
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
	struct error *error = prelude_prepare(build);

	if (!error)
		error = write_tests(features, path);
	if (error)
		return error;

	string_list command = compile_command(build, KERNEL_HEADERS);

	build_progress(build, "testing the kernel's features");
	if (*kernel_config(build->kernel, "CONFIG_CC_IS_CLANG"))
		vector_push(&command, "-ferror-limit=0");
	vector_push(&command, "-fsyntax-only");
	vector_push(&command, path);
	error = tool_start(build, command, &process);
	process_wait(&process, messages);
	if (!error && !strstr(buffer_text(messages), "SP_END:"))
		return error_new("cannot test the kernel's features:\n%s", buffer_text(messages));
	return error;
}

struct error *features_detect(struct build *build)
{
	const struct runtime_file *list = sources_find(&build->runtime, RUNTIME_FEATURES);
	const struct runtime_file *prelude = sources_find(&build->runtime, RUNTIME_PRELUDE);
	AUTO_BUFFER struct buffer messages = { 0 };
	feature_list features = { 0 };
	struct error *error = parse_list(list->text, &features);

	build->prelude_key = build->recipe.key;
	cache_key_add_text(&build->prelude_key, prelude->text);

	struct cache_key key = build->prelude_key;

	cache_key_add_text(&key, list->text);
	if (!error && !cache_load("features", &key, &messages)) {
		error = run_tests(build, &features, &messages);
		if (!error)
			cache_store("features", &key, messages.bytes, messages.length);
	}
	vector_each(feature, &features) {
		bool is_present = feature->is_export ? exports_find(build, feature->subject, NULL)
						     : !strstr(buffer_text(&messages),
							       arena_printf("%s:", feature->macro));

		if (is_present)
			vector_push(&build->features, arena_printf("-D%s=1", feature->macro));
	}
	return error;
}
