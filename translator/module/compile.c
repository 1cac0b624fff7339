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
#include "translator/module/kernel_features.h"
#include "translator/module/prelude.h"

static void add_contents(struct cache_key *key, const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };

	error_free(file_read(path, &text));
	cache_key_add(key, buffer_text(&text), text.length);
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

static void set_source_key(struct build *build, struct compilation *file)
{
	file->key = build->commands.key;
	compiler_add_to_key(build, file->environment, &file->key);
	cache_key_add_text(&file->key, file->name);
	add_contents(&file->key, file->source);
	if (file->environment == KERNEL_HEADERS) {
		cache_key_add(&file->key, header_key(build, PRELUDE), sizeof(file->key));
		cache_key_add(&file->key, header_key(build, FEATURE_LIST), sizeof(file->key));
		cache_key_add_text(&file->key, features_forced_off());
	}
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

bool compile_find_cached(struct build *build, struct compilation *file)
{
	AUTO_BUFFER struct buffer headers = { 0 };

	set_source_key(build, file);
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
	string_list command = compiler_command(build, file->environment);
	char *object = arena_printf("%.*so", (int)strlen(file->name) - 1, file->name);

	for (char *slash = object; (slash = strchr(slash, '/'));)
		*slash = '-';
	file->object = build_path(build, object);
	if (compiler_is_gcc(build) && !file->is_by_user)
		vector_push(&command, GCC_UNTRACKED_MACROS);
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

static struct error *prepare_headers(struct build *build, const compilation_list *files)
{
	bool are_needed = false, are_worth_precompiling = false;

	vector_each(file, files) {
		if ((*file)->environment != KERNEL_HEADERS)
			continue;
		are_needed = true;
		are_worth_precompiling |= !(*file)->is_self_reliant;
	}
	if (!are_needed)
		return NULL;
	return prelude_prepare(build, are_worth_precompiling) ?: features_detect(build);
}

struct error *compile_files(struct build *build, const compilation_list *files)
{
	/* One more than there are CPUs, because they are waited for in order. */
	size_t parallel = get_nprocs() + 1, started = 0, finished = 0;
	compilation_list absent = { 0 };

	vector_each(file, files)
		if (!compile_find_cached(build, *file))
			vector_push(&absent, *file);

	struct error *error = prepare_headers(build, &absent);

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
