// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/module/prelude.h"

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/module/compiler.h"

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
	string_list command = compiler_command(build, NO_HEADERS);

	build_progress(build, "precompiling the kernel's headers");
	append_words(&command, GCC_UNTRACKED_MACROS, "-o", output, build->prelude, NULL);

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

struct error *prelude_prepare(struct build *build, bool is_worth_precompiling)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *precompiled = build_path(build, "prelude.h.gch");
	struct cache_key key = build->commands.key;
	struct error *error = compose_prelude(build, &text);

	if (!error && !build->prelude) {
		build->prelude = build_path(build, "prelude.h");
		error = file_replace(build->prelude, text.bytes, text.length);
	}
	cache_key_add_text(&key, buffer_text(&text));
	/* Other compilers name and check precompiled headers in other ways. */
	if (error || !compiler_is_gcc(build) || access(precompiled, F_OK) == 0 ||
	    link_precompiled(precompiled, &key) || !is_worth_precompiling)
		return error;
	build_lock(build);
	return link_precompiled(precompiled, &key) ? NULL : precompile(build, precompiled, &key);
}
