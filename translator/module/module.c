// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The linked module is cached without its name and without the sections that only staprun reads,
 * so one entry serves every run of the same code. build.h describes the steps before that.
 */
#include "translator/module/module.h"

#include <inttypes.h>
#include "formats/protocol.h"
#include <sys/random.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/module/compile.h"
#include "translator/module/kernel_features.h"
#include "translator/module/link.h"
#include "translator/module/modpost.h"
#include "translator/module/prelude.h"
#include "translator/module/runtime.h"
#include "translator/module/signing.h"

#define MODULE_NAME_SIZE 56

/* With the flags, an editor or a linter can read the runtime and the script as the build does. */
static struct error *keep_flags(struct build *build)
{
	AUTO_BUFFER struct buffer lines = { 0 };
	struct error *error = prelude_prepare(build, true) ?: features_detect(build);
	string_list command = compiler_command(build, KERNEL_HEADERS);

	buffer_printf(&lines, "%s\n", build->kernel->build_dir);
	vector_each(word, &command)
		buffer_printf(&lines, "%s\n", *word);
	return error ?: file_replace(build_path(build, "command.txt"), lines.bytes, lines.length);
}

static struct error *compile_script(struct build *build, struct module_source *source,
				    struct compilation *script)
{
	*script = (struct compilation){
		.name = "script.c",
		.source = build_path(build, "script.c"),
		.environment = source->has_embedded_c ? KERNEL_HEADERS : NO_HEADERS,
		/* -k is for looking at what the build makes. */
		.is_forced = build->session->options.keep_work_dir,
		.is_by_user = source->has_embedded_c,
	};

	compilation_list files = { &script, 1, 1 };
	struct error *error = file_replace(script->source, source->code.bytes, source->code.length);

	buffer_free(&source->code);
	error = error ?: compile_files(build, &files);
	return error
		       ?: error_advise(
				  script->error, "%s",
				  source->has_embedded_c
					  ? "check the embedded C; -k keeps the generated code"
					  : "this is a fault in Spile; please report it with the script");
}

static struct error *get_linked(struct build *build, struct module_source *source,
				struct buffer *module)
{
	struct compilation script;
	struct error *error = link_prepare(build);

	if (!error && build->session->options.keep_work_dir)
		error = keep_flags(build);
	if (!error)
		error = compile_script(build, source, &script);
	if (error)
		return error;

	struct cache_key key = script.key;

	/* This program does modpost's work, so it is an input too. */
	cache_key_add_stamp(&key, "/proc/self/exe");
	runtime_add_to_key(build, &key);
	if (!script.is_forced && cache_load("module", &key, module)) {
		session_log(build->session, PASS_COMPILE, 1, "Pass 4: using the cached module.");
		return NULL;
	}
	error = link_module(build, script.object, module);
	if (!error)
		cache_store("module", &key, module->bytes, module->length);
	return error;
}

static struct error *choose_name(const struct options *options, const char **name)
{
	uint64_t unique = getpid();

	*name = options->module_name;
	if (*name && (!**name || identifier_length(*name) != strlen(*name) ||
		      strlen(*name) >= MODULE_NAME_SIZE))
		return error_advise(error_new("'%s' cannot name a module", *name),
				    "use at most %d letters, digits and underscores",
				    MODULE_NAME_SIZE - 1);
	if (*name)
		return NULL;
	/* A process ID alone would repeat among containers. */
	if (getrandom(&unique, sizeof(unique), GRND_NONBLOCK) < 0)
		unique = getpid();
	*name = arena_printf("stap_%08" PRIx32 "_%d", (uint32_t)unique, getpid());
	return NULL;
}

/* The name is in struct module and in .modinfo; `modinfo` takes the new text of the latter. */
static struct error *set_name(struct elf_file *module, const char *name, struct buffer *modinfo)
{
	const char placeholder[MODULE_NAME_SIZE] = PLACEHOLDER_NAME;
	size_t size;
	char *bytes = elf_file_section(module, ".gnu.linkonce.this_module", &size);
	char *field = bytes ? memmem(bytes, size, placeholder, sizeof(placeholder)) : NULL;

	if (!field)
		return error_new("cannot find the module's name in '%s'", module->path);
	memcpy(memset(field, 0, MODULE_NAME_SIZE), name, strlen(name) + 1);
	bytes = elf_file_section(module, MODINFO_SECTION, &size);
	modinfo_copy_without(modinfo, bytes, size, "name=");
	put_entry(modinfo, "name=", name);
	elf_file_set_section(module, MODINFO_SECTION, modinfo->bytes, modinfo->length);
	return NULL;
}

static void describe(const struct build *build, const struct module_source *source,
		     struct buffer *info)
{
	const char *build_id = kernel_build_id(build->kernel);

	put_entry(info, "protocol=", arena_printf("%d", SP_PROTOCOL_VERSION));
	put_entry(info, "kernel_release=", build->kernel->release);
	if (build_id)
		put_entry(info, "kernel_build_id=", build_id);
	vector_each(entry, &source->info)
		put_entry(info, "", *entry);
}

static struct error *complete(const struct build *build, const struct module_source *source,
			      const char *path, const char *name)
{
	AUTO_BUFFER struct buffer modinfo = { 0 };
	AUTO_BUFFER struct buffer info = { 0 };
	AUTO_ELF_FILE struct elf_file module = { 0 };
	struct error *error = elf_file_open(&module, path, true);

	if (!error)
		error = set_name(&module, name, &modinfo);
	if (error)
		return error;
	describe(build, source, &info);
	elf_file_set_section(&module, SP_INFO_SECTION, info.bytes, info.length);
	vector_each(section, &source->sections)
		elf_file_set_section(&module, section->name, buffer_text(&section->contents),
				     section->contents.length);
	return elf_file_save(&module);
}

static struct error *write_module(const struct build *build, const struct module_source *source,
				  const struct buffer *linked, const char *path, const char *name)
{
	const char *key = build->session->options.signing_key;
	struct error *error = file_replace(path, linked->bytes, linked->length);

	if (!error)
		error = complete(build, source, path, name);
	return error || !key ? error : module_sign(build->kernel, key, path);
}

struct error *module_build(struct session *session, struct module_source *source, const char **path)
{
	AUTO_BUILD struct build build = { .lock = -1 };
	AUTO_BUFFER struct buffer linked = { 0 };
	const char *name;
	struct error *error = choose_name(&session->options, &name) ?: build_open(&build, session)
		?: get_linked(&build, source, &linked);

	if (error)
		return error;
	*path = build_path(&build, arena_printf("%s.ko", name));
	if (!session->module_copies.count)
		return write_module(&build, source, &linked, *path, name);
	/* Two hosts may be one machine, and a kernel takes each name only once. */
	vector_each(copy, &session->module_copies) {
		error = choose_name(&session->options, &name)
				?: write_module(&build, source, &linked, *copy, name);
		if (error)
			break;
	}
	return error;
}
