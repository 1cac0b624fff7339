// SPDX-License-Identifier: GPL-2.0-or-later
/* spile-init and spile-core need only libc, so their installed sources build with one command. */
#include "translator/run/foreign.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/object/internal.h"
#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/command_line.h"
#include "lib/util/file.h"
#include "lib/util/paths.h"
#include "lib/util/process.h"
#include "lib/util/sysroot.h"
#include "lib/util/text.h"
#include "translator/kernel/toolchain.h"

#define CACHE_KIND "helper"

static const struct {
	const char *name, *folder;
} helpers[] = {
	[HELPER_INIT] = { "spile-init", "translator/run/init" },
	[HELPER_AGENT] = { "spile-core", "loader/agent" },
};

/* The part of lib/util that they may use: it needs no other library. */
#define UTILITIES "lib/util/{buffer,command_line,error,file,memory,running_kernel}.c"

struct helper_build {
	const char *top;
	string_list command;
	struct cache_key key;
};

/* Puts the .c files on the command line, and those and every header that they may read in the key.
 */
static struct error *add_sources(struct helper_build *build, enum helper helper)
{
	AUTO_BUFFER struct buffer pattern = { 0 };
	glob_t files;

	for (const char *byte = build->top; *byte; byte++)
		buffer_printf(&pattern, "%s%c", *byte == '/' ? "" : "\\", *byte);
	buffer_printf(&pattern, "/{%s/*.[ch]," UTILITIES ",{formats,lib/util}/*.h}",
		      helpers[helper].folder);
	if (glob(pattern.bytes, GLOB_BRACE, NULL, &files) != 0)
		return error_advise(error_new("the sources of %s are missing from '%s'",
					      helpers[helper].name, build->top),
				    "install Spile again");
	for (size_t i = 0; i < files.gl_pathc; i++) {
		cache_key_add_stamp(&build->key, files.gl_pathv[i]);
		if (ends_with(files.gl_pathv[i], ".c"))
			vector_push(&build->command, arena_strdup(files.gl_pathv[i]));
	}
	globfree(&files);
	return NULL;
}

static struct error *compile(struct session *session, struct helper_build *build,
			     enum helper helper, const char **path)
{
	static const char *const flags[] = { "-std=gnu11", "-O1",     "-D_GNU_SOURCE",
					     "-pthread",   "-static", "-o" };
	const struct architecture *architecture = session->kernel->architecture;
	const char *folder = session_work_dir(session);
	AUTO_BUFFER struct buffer printed = { 0 };
	AUTO_BUFFER struct buffer program = { 0 };

	if (!folder)
		return error_new("there is no folder to build %s in", helpers[helper].name);
	*path = arena_printf("%s/%s", folder, helpers[helper].name);
	vector_push(&build->command, arena_printf("-I%s", build->top));
	vector_push(&build->command, arena_printf("-include%s/lib/util/libc_compat.h", build->top));
	for (size_t i = 0; i < COUNT_OF(flags); i++)
		vector_push(&build->command, flags[i]);
	vector_push(&build->command, *path);
	vector_push(&build->command, NULL);
	fprintf(stderr, "Building %s for %s with %s, once.\n", helpers[helper].name,
		architecture->name, build->command.items[0]);

	struct error *error =
		process_run(&(struct command){ .arguments = build->command.items }, &printed);

	if (error)
		return error_advise(error,
				    "it needs a static C library: install libc6-dev-%s-cross",
				    architecture->debian_name);
	error = file_read(*path, &program);
	if (!error)
		cache_store(CACHE_KIND, &build->key, program.bytes, program.length);
	return error;
}

static bool runs_host_programs(const struct session *session)
{
	return session->kernel->architecture == architecture_of_host();
}

struct error *guest_helper(struct session *session, enum helper helper, const char **path)
{
	/* A sysroot may lack the libraries that the installed core was linked with. */
	if (runs_host_programs(session) && (helper == HELPER_INIT || !sysroot())) {
		AUTO_FREE char *installed = path_of_helper(helpers[helper].name);

		*path = arena_strdup(installed);
		return NULL;
	}

	AUTO_FREE char *top = path_of_data(".");
	struct helper_build build = { .top = top };
	struct error *error =
		toolchain_compiler(session, session->kernel->architecture->abis[0], &build.command)
			?: add_sources(&build, helper);

	if (error)
		return error;

	AUTO_FREE char *compiler = process_find_program(build.command.items[0]);

	cache_key_add_text(&build.key, build.command.items[0]);
	cache_key_add_stamp(&build.key, compiler ?: "");

	AUTO_FREE char *cached = cache_find_file(CACHE_KIND, &build.key);

	if (!cached || chmod(cached, S_IRWXU) != 0)
		return compile(session, &build, helper, path);
	*path = arena_strdup(cached);
	return NULL;
}

static struct error *check_interpreter(const struct object *object)
{
	const GElf_Phdr *segment = object_segment(object, PT_INTERP);

	if (!segment)
		return NULL;

	const char *name =
		arena_strndup((const char *)object->image + segment->p_offset, segment->p_filesz);
	AUTO_FREE char *found = sysroot_find(name);

	if (found || access(name, X_OK) == 0)
		return NULL;
	return error_advise(error_new("'%s' is linked dynamically, and the guest has no %s",
				      object_name(object), name),
			    "link it with -static, or give its libraries with --sysroot=/usr/%s",
			    abi_for_machine(object_header(object)->e_machine)->triplet);
}

struct error *guest_check_command(const struct session *session)
{
	struct command_line command = { 0 };
	AUTO_OBJECT struct object *object = NULL;

	/* The guest has the last word on a command that means nothing here. */
	if (session->options.command)
		error_free(command_line_parse(&command, session->options.command));

	AUTO_FREE char *own = command.arguments ? sysroot_find_program(command.arguments[0]) : NULL;
	bool uses_shell = command.uses_shell;

	if (command.program)
		error_free(object_open(own ?: command.program, &object));
	command_line_free(&command);
	if (!object)
		return NULL;

	struct error *error = architecture_check_object(session->kernel->architecture, object);

	if (error && uses_shell)
		return error_advise(
			error,
			"this -c command needs a shell: make it a plain program with arguments, or give a --sysroot that has one");
	return error ?: check_interpreter(object);
}
