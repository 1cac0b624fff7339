// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens objects, once each, and finds their DWARF. */
#include "translator/debuginfo/debuginfo.h"

#include <string.h>

#include "lib/util/cleanup.h"
#include "translator/abi.h"
#include "translator/kernel/kernel.h"
#include "translator/debuginfo/sources.h"

struct target_debuginfo *target_debuginfo(struct kernel *kernel)
{
	if (!kernel->debuginfo)
		kernel->debuginfo = arena_new(struct target_debuginfo);
	return kernel->debuginfo;
}

bool glob_matches(const char *pattern, const char *name)
{
	/* The first test lets "operator[]" match itself. */
	return !strcmp(pattern, name) || wildcard_matches(pattern, name);
}

struct debuginfo *debuginfo_new(struct session *session, enum debuginfo_kind kind, const char *name,
				struct object *object)
{
	struct debuginfo *info = arena_new(struct debuginfo);

	info->kind = kind;
	info->name = arena_strdup(name);
	info->session = session;
	info->abi = object ? abi_for_machine(object_header(object)->e_machine)
			   : session->kernel->architecture->abis[0];
	info->sources = arena_new(struct debuginfo_sources);
	info->sources->object = object;
	return info;
}

static struct error *open_file(struct session *session, enum debuginfo_kind kind, const char *name,
			       const char *path, struct debuginfo **info)
{
	struct object *object;
	struct error *error = object_open(path, &object);

	if (error)
		return error;
	error = architecture_check_object(session->kernel->architecture, object);
	if (error) {
		object_close(object);
		return error;
	}
	*info = debuginfo_new(session, kind, name, object);
	return NULL;
}

struct error *debuginfo_open_program(struct session *session, const char *path,
				     struct debuginfo **info)
{
	struct name_table *programs = &target_debuginfo(session->kernel)->programs;
	struct error *error;

	session->reads_other_files = true;
	*info = name_table_get(programs, path);
	if (*info)
		return NULL;
	error = open_file(session, DEBUGINFO_PROGRAM, path, path, info);
	if (!error)
		name_table_put(programs, (*info)->name, *info);
	return error;
}

struct error *debuginfo_open_kernel(struct session *session, struct debuginfo **info)
{
	struct target_debuginfo *target = target_debuginfo(session->kernel);

	if (!target->kernel)
		target->kernel = debuginfo_new(session, DEBUGINFO_KERNEL, "kernel", NULL);
	*info = target->kernel;
	return NULL;
}

/* The name that the kernel knows a module by. */
static const char *module_name(const char *name_or_path)
{
	char *name = canonical_module_name(basename(name_or_path));
	char *suffix = strstr(name, ".ko");

	if (suffix)
		*suffix = '\0';
	return name;
}

struct error *debuginfo_open_module(struct session *session, const char *name,
				    struct debuginfo **info)
{
	struct name_table *modules = &target_debuginfo(session->kernel)->modules;
	const char *path = name;
	struct error *error = NULL;

	session->reads_other_files = true;
	*info = name_table_get(modules, name);
	if (*info)
		return NULL;
	if (!strchr(name, '/'))
		error = kernel_module_file(session->kernel, name, &path);
	if (!error)
		error = open_file(session, DEBUGINFO_MODULE, module_name(name), path, info);
	if (!error)
		name_table_put(modules, arena_strdup(name), *info);
	return error;
}

bool kernel_dwarf_is_ignored(void)
{
	const char *setting = getenv(IGNORE_KERNEL_DWARF);

	return setting && *setting && strcmp(setting, "0") != 0;
}

/* Takes `path` as the source of DWARF and symbols if it has them and is of the right build. */
static bool adopt_debug_file(struct debuginfo *info, const char *path, const char *build_id)
{
	AUTO_OBJECT struct object *object = NULL;
	struct error *error = object_open(path, &object);
	Dwarf_Addr bias;

	if (error) {
		error_free(error);
		return false;
	}
	if (*build_id && strcmp(build_id, object_build_id(object)->text) != 0) {
		session_log(info->session, PASS_ELABORATE, 1, "%s is from another build", path);
		return false;
	}
	if (!elf_section_named(object_elf(object), ".debug_info", NULL))
		return false;
	info->sources->dwarf = object_dwarf(object, &bias);
	if (info->sources->dwarf)
		info->sources->object = take_pointer(object);
	return info->sources->dwarf;
}

/* Only installed files count: BTF serves well enough not to download hundreds of megabytes. */
static string_list kernel_dwarf_paths(const struct kernel *kernel)
{
	const char *const paths[] = {
		arena_printf("%s/usr/lib/debug/boot/vmlinux-%s", kernel->root, kernel->release),
		arena_printf("/usr/lib/debug/boot/vmlinux-%s", kernel->release),
		arena_printf("/usr/lib/debug/lib/modules/%s/vmlinux", kernel->release),
		arena_printf("/usr/lib/debug/boot/vmlinux-%s.debug", kernel->release),
		arena_printf("%s/vmlinux", kernel->build_dir),
		arena_printf("/boot/vmlinux-%s", kernel->release),
	};
	string_list readable = { 0 };

	for (size_t i = 0; !kernel_dwarf_is_ignored() && i < COUNT_OF(paths); i++)
		if (!access(paths[i], R_OK))
			vector_push(&readable, paths[i]);
	return readable;
}

void debuginfo_add_kernel_to_key(const struct kernel *kernel, struct cache_key *key)
{
	string_list paths = kernel_dwarf_paths(kernel);

	vector_each(path, &paths)
		cache_key_add_stamp(key, *path);
}

static void seek_kernel_dwarf(struct debuginfo *info)
{
	struct kernel *kernel = info->session->kernel;
	string_list paths = kernel_dwarf_paths(kernel);

	vector_each(path, &paths)
		if (adopt_debug_file(info, *path, kernel_build_id(kernel) ?: ""))
			return;
}

static void seek_object_dwarf(struct debuginfo *info)
{
	struct object *object = info->sources->object;
	Dwarf_Addr bias;

	info->sources->dwarf = object_dwarf(object, &bias);
	if (!info->sources->dwarf && info->kind == DEBUGINFO_MODULE)
		adopt_debug_file(info, arena_printf("/usr/lib/debug%s", object_name(object)),
				 object_build_id(object)->text);
}

Dwarf *debuginfo_dwarf(struct debuginfo *info)
{
	struct debuginfo_sources *sources = info->sources;

	if (sources->sought_dwarf)
		return sources->dwarf;
	sources->sought_dwarf = true;
	if (info->kind != DEBUGINFO_PROGRAM && kernel_dwarf_is_ignored())
		return NULL;
	if (info->kind == DEBUGINFO_KERNEL)
		seek_kernel_dwarf(info);
	else
		seek_object_dwarf(info);
	if (info->kind == DEBUGINFO_PROGRAM)
		check_dwarf_is_readable(info);
	return sources->dwarf;
}

struct object *debuginfo_object(struct debuginfo *info)
{
	if (info->kind != DEBUGINFO_PROGRAM)
		debuginfo_dwarf(info);
	return info->sources->object;
}

bool debuginfo_has_dwarf(struct debuginfo *info)
{
	return debuginfo_dwarf(info);
}
