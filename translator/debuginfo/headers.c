// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiles header files for the types that they declare. */
#include "translator/debuginfo/headers.h"

#include <string.h>
#include <sys/stat.h>

#include "lib/util/cache.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "lib/util/text.h"
#include "translator/abi.h"
#include "translator/kernel/toolchain.h"
#include "translator/debuginfo/dwarf_index.h"
#include "translator/debuginfo/dwarf_types.h"
#include "translator/debuginfo/sources.h"

#define KEEP_ALL_TYPES "-fno-eliminate-unused-debug-types"
#define TYPE_HOLDER "spile_variable"
#define CACHE_KIND "header-types"
#define INPUTS_KIND "header-inputs"

/* A handler is lowered for each of its sites, so failures are remembered too. */
struct outcome {
	struct debuginfo *info;
	struct error *error;
};

struct request {
	struct session *session;
	const char *headers;
	const struct abi *abi; /* NULL for the kernel's headers */
	const char *variable;  /* one that the headers must declare, or NULL */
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
	/* The redeclaration fails unless the name is that of an object with external linkage. */
	if (request->variable)
		buffer_printf(
			&source,
			"#undef %s\nextern __typeof__(%s) %s;\n__typeof__(%s) *" TYPE_HOLDER ";\n",
			request->variable, request->variable, request->variable, request->variable);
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
	static const char rules[] =
		"obj-m := types.o\nccflags-y := -g -fno-lto " KEEP_ALL_TYPES "\n";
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

/* `inputs` has a line for each file that the compiler read. */
static struct cache_key key_with_inputs(struct cache_key key, const char *inputs)
{
	for (const char *line = inputs; *line; line = next_line(line))
		cache_key_add_stamp(&key, arena_strndup(line, strcspn(line, "\n")));
	return key;
}

/* kbuild replaces the compiler's dependency file by one that has a line "  PATH \" for each header.
 */
static struct error *list_inputs(const struct request *request, struct buffer *inputs)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct error *error = file_read(arena_printf("%s/.types.o.cmd", request->folder), &text);

	for (const char *line = buffer_text(&text); *line; line = next_line(line)) {
		const char *path = line + strspn(line, " ");

		if (path == line || *path == '$')
			continue;
		if (*path != '/')
			buffer_printf(inputs, "%s/", request->session->kernel->build_dir);
		buffer_printf(inputs, "%.*s\n", (int)strcspn(path, " \n"), path);
	}
	return error;
}

/* kbuild is slow, so the object is kept for as long as the headers that it read stay the same. */
static struct error *compile_for_kernel(const struct request *request, const char *output)
{
	AUTO_BUFFER struct buffer contents = { 0 }, inputs = { 0 };
	struct cache_key key = { 0 }, object_key;
	struct error *error;

	cache_key_add_text(&key, request->headers);
	cache_key_add_text(&key, request->variable ?: "");
	kernel_add_files_to_key(request->session->kernel, &key);
	if (cache_load(INPUTS_KIND, &key, &inputs)) {
		object_key = key_with_inputs(key, buffer_text(&inputs));
		if (cache_load(CACHE_KIND, &object_key, &contents))
			return file_replace(output, contents.bytes, contents.length);
	}
	buffer_free(&inputs);
	error = run_kbuild(request) ?: file_read(output, &contents) ?: list_inputs(request, &inputs);
	if (error)
		return error;
	object_key = key_with_inputs(key, buffer_text(&inputs));
	cache_store(INPUTS_KIND, &key, inputs.bytes, inputs.length);
	cache_store(CACHE_KIND, &object_key, contents.bytes, contents.length);
	return NULL;
}

static struct error *compile(struct request *request, struct debuginfo **info)
{
	struct target_debuginfo *target = target_debuginfo(request->session->kernel);
	const char *work_dir = session_work_dir(request->session), *output;
	struct object *object = NULL;
	struct error *error;

	if (!work_dir)
		return error_new("there is no folder to compile %s in", request->headers);
	request->folder = arena_printf("%s/types%u", work_dir, ++target->compilations);
	output = arena_printf("%s/types.o", request->folder);
	error = write_source(request);
	if (!error)
		error = request->abi ? compile_for_programs(request, output)
				     : compile_for_kernel(request, output);
	if (!error)
		error = object_open(output, &object);
	if (error)
		return error;
	*info = debuginfo_new(request->session, DEBUGINFO_PROGRAM, request->headers, object);
	(*info)->sources->is_kernel_header = !request->abi;
	return NULL;
}

static struct error *open_once(struct request request, struct debuginfo **info)
{
	struct name_table *outcomes = &target_debuginfo(request.session->kernel)->compiled_headers;
	const char *key =
		arena_printf("%s%s", request.abi ? request.abi->name : "", request.headers);
	struct outcome *outcome = name_table_get(outcomes, key);

	request.session->reads_other_files = true;
	if (!outcome) {
		outcome = arena_new(struct outcome);
		outcome->error = compile(&request, &outcome->info);
		name_table_put(outcomes, key, outcome);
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
		       ?: open_once((struct request){ session, headers, .abi = abi ?: kernel->abi },
				    info);
}

struct error *debuginfo_open_kernel_headers(struct session *session, const char *headers,
					    struct debuginfo **info)
{
	return open_once((struct request){ session, headers, .abi = NULL }, info);
}

const struct ctype *type_in_kernel_headers(struct session *session, const char *headers,
					   const char *variable)
{
	struct request request = { session, headers, .variable = variable };
	struct debuginfo *info = NULL;
	match_list holders = { 0 };

	error_free(compile(&request, &info));
	if (info)
		holders = index_search(info, TYPE_HOLDER, INDEX_VARIABLE);
	return holders.count ? ctype_of_die(info, &holders.items[0].die)->target : NULL;
}
