// SPDX-License-Identifier: GPL-2.0-or-later
/* The link is tried with the cached archive of the runtime, and again if that had to grow. */
#include "translator/module/link.h"

#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/module/availability.h"
#include "translator/module/exports.h"
#include "translator/module/kbuild.h"
#include "translator/module/kbuild_commands.h"
#include "translator/module/modpost.h"
#include "translator/module/runtime.h"
#include "translator/module/runtime_sources.h"

#define MOST_UNITS_SHOWN 5

struct link {
	struct build *build;
	const char *script, *output;
	const char *fallback_reason; /* if set, kbuild finishes the module */
	const char *archive;
	compilation_list units; /* those that this run has compiled or looked up */
	string_list missing;
};

struct error *link_prepare(struct build *build)
{
	return runtime_find_sources(build) ?: kbuild_commands_load(build);
}

static struct error *run_linker(struct link *link)
{
	const struct kbuild_commands *commands = &link->build->commands;
	string_list command = { 0 };

	if (link->fallback_reason) {
		append_words(&command, commands->link.items[0], "-r", "-u", "init_module", NULL);
	} else {
		append_strings(&command, &commands->link);
		vector_push(&command, commands->base_object);
	}
	append_words(&command, "-o", link->output, link->script, link->archive, NULL);
	link->missing = (string_list){ 0 };
	return tool_run(link->build, command, "link the module")
		       ?: exports_find_missing(link->build, link->output, &link->missing);
}

/* The first of the runtime's symbols that is missing, or NULL. */
static const char *missing_from_runtime(const struct link *link)
{
	vector_each(symbol, &link->missing)
		if (starts_with(*symbol, RUNTIME_PREFIX) || strcmp(*symbol, "init_module") == 0)
			return *symbol;
	return NULL;
}

static struct error *link_with_runtime(struct link *link)
{
	link->archive = runtime_find_archive(link->build);
	if (link->archive) {
		struct error *error = run_linker(link);

		if (error || !missing_from_runtime(link))
			return error;
	}
	/* This also retries the units that failed, and so tells why they did. */
	return runtime_make_archive(link->build, link->script, &link->units, &link->archive)
		       ?: run_linker(link);
}

static struct error *explain_missing(const struct link *link)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *release = link->build->kernel->release;
	size_t count = 0;

	if (missing_from_runtime(link))
		vector_each(unit, &link->units)
			if ((*unit)->error && count++ < MOST_UNITS_SHOWN)
				buffer_printf(&text, "\n  %s", availability_explain_unit(*unit));
	if (text.length > 0)
		return error_advise(
			error_new(
				"the script needs '%s', and part of the runtime does not compile for kernel %s:%s",
				missing_from_runtime(link), release, text.bytes),
			"other scripts may work; please report this with the output of 'stap --doctor -r %s'",
			release);
	vector_each(symbol, &link->missing)
		buffer_printf(&text, "%s'%s'", count++ > 0 ? ", " : "", *symbol);
	return error_advise(
		error_new(
			"the module needs %s, which kernel %s does not export and the runtime does not define",
			buffer_text(&text), release),
		"embedded C may call only exported functions; otherwise the kernel lacks an option that the script needs");
}

struct error *link_module(struct build *build, const char *script_object, struct buffer *module)
{
	struct link link = { build, script_object, .output = build_path(build, "linked.o") };
	struct error *error = exports_load(build);

	if (error)
		return error;
	link.fallback_reason = modpost_fallback_reason(build);
	error = link_with_runtime(&link) ?: availability_check_module(build, link.output);
	if (error)
		return error;
	/* -B may name more exports, which only kbuild then knows. */
	if (link.fallback_reason ? missing_from_runtime(&link) != NULL : link.missing.count > 0)
		return explain_missing(&link);
	if (!link.fallback_reason)
		return modpost_record_imports(build, link.output) ?: file_read(link.output, module);
	build_progress(build, NULL);
	session_log(build->session, PASS_COMPILE, 1, "Pass 4: using kbuild, because %s.",
		    link.fallback_reason);
	return kbuild_finish_module(build, link.output, module);
}
