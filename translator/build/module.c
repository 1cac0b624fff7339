// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The linked module is cached without its name and without the sections that only staprun reads,
 * so one entry serves every run of the same code. build.h describes the steps before that.
 */
#include "translator/build/module.h"

#include <inttypes.h>
#include <spile/protocol.h>
#include <sys/random.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/elf_file.h"
#include "translator/build/exports.h"
#include "translator/build/kbuild.h"
#include "translator/build/link.h"
#include "translator/build/recipe.h"
#include "translator/build/signing.h"
#include "lib/util/text.h"
#include "translator/build/toolchain.h"

#define MODULE_NAME_SIZE 56
/* Raise it with any change in this folder that makes the same sources give other objects. */
#define BUILD_METHOD "1"

static struct cache_key kernel_key(const struct session *session)
{
	static const char *const files[] = { ".config", "Module.symvers", "Makefile",
					     "include/generated/autoconf.h" };
	const struct kernel *kernel = session->kernel;
	AUTO_FREE char *folder = realpath(kernel->build_dir, NULL);
	struct cache_key key = { 0 };

	cache_key_add_text(&key, BUILD_METHOD);
	cache_key_add_text(&key, folder ? folder : kernel->build_dir);
	for (size_t i = 0; i < COUNT_OF(files); i++)
		cache_key_add_stamp(&key, arena_printf("%s/%s", kernel->build_dir, files[i]));
	vector_each(variable, &session->options.make_variables)
		cache_key_add_text(&key, *variable);
	return key;
}

static struct error *build_afresh(struct build *build, struct buffer *module)
{
	struct error *error = exports_load(build);

	if (!error)
		error = recipe_load(build);
	if (error)
		return error;

	const char *obstacle = toolchain_is_customised(&build->session->options)
				       ? "-B was given"
				       : build->recipe.obstacle;

	if (!obstacle)
		return link_module(build, module);
	build_progress(build, NULL);
	session_log(build->session, PASS_COMPILE, 1, "Pass 4: using kbuild, because %s.", obstacle);
	return kbuild_module(build, module);
}

static struct error *get_linked(struct build *build, struct buffer *module)
{
	const struct module_source *source = build->source;
	struct cache_key key = build->kernel_key;

	cache_key_add(&key, &build->runtime.digest, sizeof(build->runtime.digest));
	cache_key_add(&key, source->code.bytes, source->code.length);
	/* -k is for looking at what the build makes. */
	if (!build->session->options.keep_work_dir && cache_load("module", &key, module)) {
		session_log(build->session, PASS_COMPILE, 1, "Pass 4: using the cached module.");
		return NULL;
	}

	struct error *error = build_afresh(build, module);

	build_progress(build, NULL);
	cleanup_close(&build->lock);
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

static void describe(const struct build *build, struct buffer *info)
{
	const char *build_id = kernel_build_id(build->kernel);

	put_entry(info, "protocol=", arena_printf("%d", SP_PROTOCOL_VERSION));
	put_entry(info, "kernel_release=", build->kernel->release);
	if (build_id)
		put_entry(info, "kernel_build_id=", build_id);
	vector_each(entry, &build->source->info)
		put_entry(info, "", *entry);
}

static struct error *complete(const struct build *build, const char *path, const char *name)
{
	AUTO_BUFFER struct buffer modinfo = { 0 };
	AUTO_BUFFER struct buffer info = { 0 };
	AUTO_ELF_FILE struct elf_file module = { 0 };
	struct error *error = elf_file_open(&module, path, true);

	if (!error)
		error = set_name(&module, name, &modinfo);
	if (error)
		return error;
	describe(build, &info);
	elf_file_set_section(&module, SP_INFO_SECTION, info.bytes, info.length);
	vector_each(section, &build->source->sections)
		elf_file_set_section(&module, section->name, buffer_text(&section->contents),
				     section->contents.length);
	return elf_file_save(&module);
}

static struct error *write_module(const struct build *build, const struct buffer *linked,
				  const char *path, const char *name)
{
	const char *key = build->session->options.signing_key;
	struct error *error = file_replace(path, linked->bytes, linked->length);

	if (!error)
		error = complete(build, path, name);
	return error || !key ? error : module_sign(build->kernel, key, path);
}

static struct error *prepare(struct build *build)
{
	struct error *error = kernel_check_headers(build->kernel);

	if (error)
		return error;

	/* The tools run in another folder. */
	const char *folder = session_work_dir(build->session);
	AUTO_FREE char *absolute = folder ? realpath(folder, NULL) : NULL;

	if (!absolute)
		return error_new("there is no folder to build the module in");
	build->folder = arena_strdup(absolute);
	build->kernel_key = kernel_key(build->session);
	return sources_load(&build->runtime, build->kernel->architecture->kbuild_name);
}

struct error *module_build(struct session *session, const struct module_source *source,
			   const char **path)
{
	struct build build = {
		.session = session,
		.kernel = session->kernel,
		.source = source,
		.lock = -1,
	};
	AUTO_BUFFER struct buffer linked = { 0 };
	const char *name;
	struct error *error = choose_name(&session->options, &name);

	if (!error)
		error = prepare(&build);
	if (!error)
		error = get_linked(&build, &linked);
	if (error)
		return error;
	*path = build_path(&build, arena_printf("%s.ko", name));
	if (!session->module_copies.count)
		return write_module(&build, &linked, *path, name);
	/* Two hosts may be one machine, and a kernel takes each name only once. */
	vector_each(copy, &session->module_copies) {
		error = choose_name(&session->options, &name)
				?: write_module(&build, &linked, *copy, name);
		if (error)
			break;
	}
	return error;
}
