// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiles header files for the types that they declare. */
#include "translator/debuginfo/headers.h"

#include <string.h>
#include <sys/stat.h>

#include "lib/util/cache.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "translator/abi.h"
#include "translator/build/kbuild.h"
#include "translator/build/toolchain.h"
#include "translator/debuginfo/sources.h"

#define KEEP_ALL_TYPES "-fno-eliminate-unused-debug-types"
#define CACHE_KIND "header-types"

/* A handler is lowered for each of its sites, so failures are remembered too. */
struct outcome {
	struct debuginfo *info;
	struct error *error;
};

struct request {
	struct session *session;
	const char *headers;
	const struct abi *abi; /* NULL for the kernel's headers */
	const char *folder;
};

static struct error *write_source(const struct request *request)
{
	AUTO_BUFFER struct buffer source = { 0 };

	for (const char *next = request->headers; *next;) {
		size_t length = strcspn(next + 1, "<>\r\n");

		if (*next != '<' || !length || next[1 + length] != '>')
			return error_advise(
				error_new("\"%s\" is no list of headers", request->headers),
				"write one like \"<sys/types.h><sys/stat.h>\"");
		buffer_printf(&source, "#include %.*s\n", (int)length + 2, next);
		next += length + 2;
	}
	if (mkdir(request->folder, 0700))
		return error_from_errno("cannot create %s", request->folder);
	return file_replace(arena_printf("%s/types.c", request->folder), source.bytes,
			    source.length);
}

/* It runs in the user's folder, where "<./local.h>" is. */
static struct error *compile_for_programs(const struct request *request, const char *output)
{
	const char *const flags[] = { "-g",
				      KEEP_ALL_TYPES,
				      "-D_GNU_SOURCE",
				      "-idirafter",
				      ".",
				      "-c",
				      "-o",
				      output,
				      arena_printf("%s/types.c", request->folder),
				      NULL };
	AUTO_BUFFER struct buffer printed = { 0 };
	string_list command = { 0 };
	struct error *error = toolchain_compiler(request->session, request->abi, &command);

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		vector_push(&command, flags[i]);
	return error ?: process_run(&(struct command){ .arguments = command.items }, &printed);
}

static struct error *run_kbuild(const struct request *request)
{
	static const char rules[] = "obj-m := types.o\nccflags-y := -g " KEEP_ALL_TYPES "\n";
	static const char *const environment[] = { "MAKEFLAGS", "MAKELEVEL", NULL };
	struct kernel *kernel = request->session->kernel;
	AUTO_BUFFER struct buffer printed = { 0 };
	string_list words = { 0 };
	struct error *error = kernel_check_headers(kernel)
				      ?: kbuild_command(request->session, request->folder, &words);

	vector_push(&words, "types.o");
	vector_push(&words, NULL);

	struct command command = { words.items, environment, .folder = kernel->build_dir };

	return error ?: file_replace(arena_printf("%s/Kbuild", request->folder), rules, strlen(rules))
		       ?: process_run(&command, &printed);
}

/* kbuild is slow, and a kernel's headers do not change. */
static struct error *compile_for_kernel(const struct request *request, const char *output)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct cache_key key = { 0 };
	struct error *error;

	cache_key_add_text(&key, request->headers);
	cache_key_add_text(&key, request->session->kernel->build_dir);
	cache_key_add_stamp(&key, arena_printf("%s/.config", request->session->kernel->build_dir));
	if (cache_load(CACHE_KIND, &key, &contents))
		return file_replace(output, contents.bytes, contents.length);
	error = run_kbuild(request) ?: file_read(output, &contents);
	if (!error)
		cache_store(CACHE_KIND, &key, contents.bytes, contents.length);
	return error;
}

static struct error *compile(struct request *request, struct debuginfo **info)
{
	static unsigned int count;
	const char *work_dir = session_work_dir(request->session), *output;
	struct object *object = NULL;
	struct error *error;

	if (!work_dir)
		return error_new("there is no folder to compile %s in", request->headers);
	request->folder = arena_printf("%s/types%u", work_dir, ++count);
	output = arena_printf("%s/types.o", request->folder);
	error = write_source(request);
	if (!error)
		error = request->abi ? compile_for_programs(request, output)
				     : compile_for_kernel(request, output);
	if (!error)
		error = object_open(output, &object);
	if (!error)
		*info = debuginfo_new(request->session, DEBUGINFO_PROGRAM, request->headers,
				      object);
	return error;
}

static struct error *open_once(struct request request, struct debuginfo **info)
{
	static struct name_table outcomes;
	const char *key =
		arena_printf("%s%s", request.abi ? request.abi->name : "", request.headers);
	struct outcome *outcome = name_table_get(&outcomes, key);

	request.session->reads_other_files = true;
	if (!outcome) {
		outcome = arena_new(struct outcome);
		outcome->error = compile(&request, &outcome->info);
		name_table_put(&outcomes, key, outcome);
	}
	*info = outcome->info;
	if (!outcome->error)
		return NULL;
	return error_advise(error_new("cannot get types from %s", request.headers), "%s",
			    outcome->error->remedy ?: outcome->error->message);
}

struct error *debuginfo_open_headers(struct session *session, const char *headers,
				     const struct abi *abi, struct debuginfo **info)
{
	struct debuginfo *kernel;
	struct error *error = debuginfo_open_kernel(session, &kernel);

	return error
		       ?: open_once((struct request){ session, headers, abi ?: kernel->abi, NULL },
				    info);
}

struct error *debuginfo_open_kernel_headers(struct session *session, const char *headers,
					    struct debuginfo **info)
{
	return open_once((struct request){ session, headers, NULL, NULL }, info);
}
