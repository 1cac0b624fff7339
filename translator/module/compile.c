// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The cache has two entries for a file. The key of its commands and text leads to the list of
 * headers that the compiler last read for it. That key with those headers added leads to the
 * object.
 */
#include "translator/module/compile.h"

#include <sys/sysinfo.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/kernel/depfile.h"

#define PRELUDE "runtime/kernel/prelude.h"
#define COMPAT "runtime/kernel/compat.h"

/* The flags that hold no path of ours, so that a copy of Spile elsewhere shares the cache. */
static string_list portable_flags(const struct build *build, enum environment environment)
{
	string_list command = { 0 };

	append_strings(&command, &build->commands.compile);
	/* That warning has GCC search the source for each statement, which is slow in a long file.
	 */
	append_words(&command, "-pipe", "-Wno-misleading-indentation", NULL);
	if (environment == KERNEL_TYPES)
		vector_each(header, &build->commands.forced_includes)
			append_words(&command, "-include", *header, NULL);
	if (environment == KERNEL_HEADERS)
		append_strings(&command, &build->features);
	return command;
}

string_list compile_command(const struct build *build, enum environment environment)
{
	string_list command = portable_flags(build, environment);
	const char *top = build->runtime.top;

	append_words(&command, arena_printf("-I%s/runtime/include", top),
		     arena_printf("-iquote%s", top), arena_printf("-fmacro-prefix-map=%s/=", top),
		     NULL);
	if (environment == KERNEL_HEADERS)
		append_words(&command, "-include", build->prelude, "-include",
			     runtime_path(build, COMPAT), NULL);
	return command;
}

/* GCC looks for a precompiled form of the first header only, so one header holds them all. */
static struct error *compose_prelude(const struct build *build, struct buffer *text)
{
	vector_each(header, &build->commands.forced_includes)
		buffer_printf(text, "#include \"%s%s%s\"\n",
			      **header == '/' ? "" : build->kernel->build_dir,
			      **header == '/' ? "" : "/", *header);
	return file_read(runtime_path(build, PRELUDE), text);
}

static struct error *precompile(struct build *build, const char *output,
				const struct cache_key *key)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	string_list command = compile_command(build, NO_HEADERS);

	build_progress(build, "precompiling the kernel's headers");
	/* Tracking takes a quarter of the time, and serves only messages about these headers. */
	append_words(&command, "-ftrack-macro-expansion=0", "-o", output, build->prelude, NULL);

	struct error *error = tool_run(build, command, "compile the kernel's headers");

	if (!error && cache_folder())
		error = file_read(output, &contents);
	if (!error)
		cache_store("headers", key, contents.bytes, contents.length);
	return error;
}

static bool link_precompiled(const char *link, const struct cache_key *key)
{
	AUTO_FREE char *cached = cache_find_file("headers", key);

	return cached && symlink(cached, link) == 0;
}

struct error *prelude_prepare(struct build *build)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct cache_key key = build->commands.key;

	if (build->prelude)
		return NULL;
	build->prelude = build_path(build, "prelude.h");

	const char *precompiled = build_path(build, "prelude.h.gch");
	struct error *error = compose_prelude(build, &text)
				      ?: file_replace(build->prelude, text.bytes, text.length);

	cache_key_add_text(&key, buffer_text(&text));
	/* Other compilers name and check precompiled headers in other ways. */
	if (error || !*kernel_config(build->kernel, "CONFIG_CC_IS_GCC") ||
	    link_precompiled(precompiled, &key))
		return error;
	build_lock(build);
	return link_precompiled(precompiled, &key) ? NULL : precompile(build, precompiled, &key);
}

static void add_contents(struct cache_key *key, const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };

	error_free(file_read(path, &text));
	cache_key_add(key, buffer_text(&text), text.length);
}

static void set_source_key(const struct build *build, struct compilation *file)
{
	string_list flags = portable_flags(build, file->environment);

	file->key = build->commands.key;
	vector_each(flag, &flags)
		cache_key_add_text(&file->key, *flag);
	cache_key_add_text(&file->key, file->name);
	add_contents(&file->key, file->source);
	if (file->environment == KERNEL_HEADERS)
		add_contents(&file->key, runtime_path(build, PRELUDE));
}

/* Most units read the same headers. Ours count by their text, and any other by its stamp. */
static const struct cache_key *header_key(struct build *build, const char *header)
{
	struct cache_key *key = name_table_get(&build->header_keys, header);

	if (key)
		return key;
	key = arena_new(struct cache_key);
	if (*header == '/')
		cache_key_add_stamp(key, header);
	else
		add_contents(key, runtime_path(build, header));
	name_table_put(&build->header_keys, arena_strdup(header), key);
	return key;
}

/* Each of the `headers` ends with a NUL. Ours are relative to the runtime's top. */
static struct cache_key object_key(struct build *build, struct cache_key key,
				   const struct buffer *headers)
{
	cache_key_add(&key, buffer_text(headers), headers->length);
	for (size_t at = 0; at < headers->length; at += strlen(headers->bytes + at) + 1)
		cache_key_add(&key, header_key(build, headers->bytes + at), sizeof(key));
	return key;
}

static bool find_cached(struct build *build, struct compilation *file)
{
	AUTO_BUFFER struct buffer headers = { 0 };

	if (file->is_forced || !cache_load("inputs", &file->key, &headers))
		return false;

	struct cache_key key = object_key(build, file->key, &headers);
	AUTO_FREE char *object = cache_find_file("unit", &key);

	if (!object)
		return false;
	file->key = key;
	file->object = arena_strdup(object);
	return true;
}

static const char *depfile_of(const struct compilation *file)
{
	return arena_printf("%s.d", file->object);
}

static struct error *store(struct build *build, struct compilation *file)
{
	AUTO_BUFFER struct buffer headers = { 0 }, object = { 0 };
	const char *ours = runtime_path(build, ""), *temporary = build_path(build, "");
	string_list inputs = { 0 };
	struct error *error = depfile_read(depfile_of(file), build->kernel->build_dir, &inputs)
				      ?: file_read(file->object, &object);

	if (error)
		return error;
	vector_each(input, &inputs)
		if (!starts_with(*input, temporary))
			put_entry(&headers, "",
				  *input + (starts_with(*input, ours) ? strlen(ours) : 0));
	cache_store("inputs", &file->key, buffer_text(&headers), headers.length);
	file->key = object_key(build, file->key, &headers);
	cache_store("unit", &file->key, object.bytes, object.length);
	return NULL;
}

static struct error *start(struct build *build, struct compilation *file)
{
	struct error *error = file->environment == KERNEL_HEADERS ? prelude_prepare(build) : NULL;

	if (error)
		return error;

	string_list command = compile_command(build, file->environment);
	char *object = arena_printf("%.*so", (int)strlen(file->name) - 1, file->name);

	for (char *slash = object; (slash = strchr(slash, '/'));)
		*slash = '-';
	file->object = build_path(build, object);
	append_words(&command, "-MD", "-MT", "object", "-MF", depfile_of(file), "-c", "-o",
		     file->object, file->source, NULL);
	return tool_start(build, command, &file->process);
}

static struct error *finish(struct build *build, struct compilation *file)
{
	const char *action = arena_printf("compile %s", file->name);

	if (file->environment != NO_HEADERS)
		build_progress(build, file->name);
	file->error = tool_finish(build, &file->process, action);
	vector_each(step, &build->commands.after_compile) {
		string_list command = { 0 };

		append_strings(&command, step);
		vector_push(&command, file->object);
		file->error = file->error ?: tool_run(build, command, action);
	}
	return file->error ? NULL : store(build, file);
}

struct error *compile_files(struct build *build, const compilation_list *files)
{
	/* One more than there are CPUs, because they are waited for in order. */
	size_t parallel = get_nprocs() + 1, started = 0, finished = 0;
	compilation_list absent = { 0 };
	struct error *error = NULL;

	vector_each(file, files) {
		set_source_key(build, *file);
		if (!find_cached(build, *file))
			vector_push(&absent, *file);
	}
	while (!error && finished < absent.count) {
		if (started < absent.count && started - finished < parallel)
			error = start(build, absent.items[started++]);
		else
			error = finish(build, absent.items[finished++]);
	}
	vector_each(file, &absent)
		process_wait(&(*file)->process, NULL);
	return error;
}
