// SPDX-License-Identifier: GPL-2.0-or-later
/* Parsing the kernel's headers is most of the cost of a unit, so they are precompiled once. */
#include "translator/build/compile.h"

#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

string_list compile_command(const struct build *build, enum environment environment)
{
	string_list command = { 0 };

	append_strings(&command, &build->recipe.compile);
	vector_push(&command, "-pipe");
	if (build->kernel->architecture->module_flag)
		vector_push(&command, build->kernel->architecture->module_flag);
	vector_push(&command, arena_printf("-I%s/include", build->runtime.folder));
	vector_push(&command, arena_printf("-fmacro-prefix-map=%s/=", build->runtime.folder));
	if (environment == KERNEL_TYPES) {
		vector_each(header, &build->recipe.forced_includes) {
			vector_push(&command, "-include");
			vector_push(&command, *header);
		}
	} else if (environment == KERNEL_HEADERS) {
		append_strings(&command, &build->features);
		vector_push(&command, "-include");
		vector_push(&command, build->prelude);
	}
	return command;
}

/* GCC looks for a precompiled form of the first header only, so one header holds them all. */
static struct error *write_prelude(const struct build *build, const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };

	vector_each(header, &build->recipe.forced_includes)
		buffer_printf(&text, "#include \"%s%s%s\"\n",
			      **header == '/' ? "" : build->kernel->build_dir,
			      **header == '/' ? "" : "/", *header);
	buffer_puts(&text, sources_find(&build->runtime, RUNTIME_PRELUDE)->text);
	return file_replace(path, text.bytes, text.length);
}

static struct error *precompile(struct build *build, const char *header, const char *output)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	string_list command = compile_command(build, NO_HEADERS);

	build_progress(build, "precompiling the kernel's headers");
	vector_push(&command, "-o");
	vector_push(&command, output);
	vector_push(&command, header);

	struct error *error = tool_run(build, command, "compile the kernel's headers");

	if (!error && cache_folder())
		error = file_read(output, &contents);
	if (!error)
		cache_store("headers", &build->prelude_key, contents.bytes, contents.length);
	return error;
}

static bool link_precompiled(const struct build *build, const char *link)
{
	AUTO_FREE char *cached = cache_find_file("headers", &build->prelude_key);

	return cached && symlink(cached, link) == 0;
}

struct error *prelude_prepare(struct build *build)
{
	if (build->prelude)
		return NULL;
	build->prelude = build_path(build, "prelude.h");

	const char *precompiled = build_path(build, "prelude.h.gch");
	struct error *error = write_prelude(build, build->prelude);

	/* Other compilers name and check precompiled headers in other ways. */
	if (error || !*kernel_config(build->kernel, "CONFIG_CC_IS_GCC") ||
	    link_precompiled(build, precompiled))
		return error;
	build_lock(build);
	if (link_precompiled(build, precompiled))
		return NULL;
	return precompile(build, build->prelude, precompiled);
}

struct error *compile_start(struct build *build, struct compilation *compilation,
			    enum environment environment)
{
	struct error *error = environment == KERNEL_HEADERS ? prelude_prepare(build) : NULL;

	if (error)
		return error;

	string_list command = compile_command(build, environment);

	vector_push(&command, "-c");
	vector_push(&command, "-o");
	vector_push(&command, compilation->object);
	vector_push(&command, compilation->source);
	return tool_start(build, command, &compilation->process);
}

struct error *compile_finish(struct build *build, struct compilation *compilation)
{
	struct error *error = tool_finish(build, &compilation->process, compilation->action);
	string_list command = { 0 };

	if (error || build->recipe.objtool.count == 0)
		return error;
	append_strings(&command, &build->recipe.objtool);
	vector_push(&command, compilation->object);
	return tool_run(build, command, compilation->action);
}
