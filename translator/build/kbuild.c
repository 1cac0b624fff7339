// SPDX-License-Identifier: GPL-2.0-or-later
/* kbuild takes no path with a space in it, so it is given copies in a folder with a plain name. */
#include "translator/build/kbuild.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/feature_tests.h"
#include "lib/util/text.h"
#include "translator/build/toolchain.h"

#define OPEN_FOLDERS_MAX 16
#define SPECIAL_BYTES " \t\n:;&|<>()$`\\\"'*?[#%"

static bool is_plain(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("/._+-", *path))
			return false;
	return true;
}

struct error *kbuild_folder_open(struct build *build, const char *name,
				 struct kbuild_folder *folder)
{
	bool is_outside = !is_plain(build->folder);
	char *path = arena_printf("%s/%s-XXXXXX", is_outside ? P_tmpdir : build->folder, name);

	if (!mkdtemp(path))
		return error_advise(error_from_errno("cannot create '%s'", path),
				    "set TMPDIR to a writable folder with no space in its path");
	*folder = (struct kbuild_folder){ path, is_outside };
	return NULL;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
			UNUSED struct FTW *position)
{
	return remove(path);
}

void kbuild_folder_close(struct kbuild_folder *folder)
{
	if (folder->is_outside)
		nftw(folder->path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}

struct error *kbuild_folder_write(const struct kbuild_folder *folder, const char *name,
				  const char *text)
{
	AUTO_FREE char *path = must_printf("%s/%s", folder->path, name);

	for (char *slash = path + strlen(folder->path); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, 0700) != 0 && errno != EEXIST)
			return error_from_errno("cannot create '%s'", path);
		*slash = '/';
	}
	return file_replace(path, text, strlen(text));
}

/*
 * Debian's Makefile only includes another, by an absolute path. For headers that are unpacked and
 * not installed, this returns where that one really is.
 */
static const char *relocated_makefile(const struct kernel *kernel)
{
	AUTO_BUFFER struct buffer makefile = { 0 };

	error_free(file_read(arena_printf("%s/Makefile", kernel->build_dir), &makefile));
	if (!*kernel->root || !starts_with(buffer_text(&makefile), "include /"))
		return NULL;

	const char *included = strchr(makefile.bytes, '/');
	const char *path =
		arena_printf("%s%.*s", kernel->root, (int)strcspn(included, "\n"), included);

	return access(path, R_OK) == 0 ? path : NULL;
}

/* Finds the program in a shell's "NAME: not found" or "NAME: command not found". */
static const char *missing_program(const char *output)
{
	const char *end = strstr(output, ": not found");

	if (!end)
		end = strstr(output, ": command not found");
	if (!end)
		return NULL;

	const char *start = end;

	while (start > output && !isspace((unsigned char)start[-1]))
		start--;
	return arena_strndup(start, end - start);
}

static struct error *explain_failure(const struct build *build, struct error *error)
{
	const char *program = error ? missing_program(error->message) : NULL;

	if (!program)
		return error;
	error_free(error);
	return error_advise(
		error_new("building a module for kernel %s needs '%s', which is missing",
			  build->kernel->release, program),
		"install the package that has it, such as gcc, or add its folder to PATH");
}

struct error *kbuild_command(const struct session *session, const char *folder,
			     string_list *arguments)
{
	const char *makefile = relocated_makefile(session->kernel);
	/* kbuild hands its own real path to a shell, unquoted. */
	AUTO_FREE char *real = realpath(session->kernel->build_dir, NULL);

	if (strpbrk(session->kernel->build_dir, SPECIAL_BYTES) ||
	    (real && strpbrk(real, SPECIAL_BYTES)))
		return error_advise(error_new("the kernel's build system cannot work in '%s'",
					      session->kernel->build_dir),
				    "move the headers to a path with no space, quote or the like");
	vector_push(arguments, "make");
	vector_push(arguments, "-s");
	vector_push(arguments, arena_printf("-j%d", get_nprocs()));
	if (makefile)
		vector_push(arguments, arena_printf("--file=%s", makefile));
	vector_push(arguments, arena_printf("M=%s", folder));
	/* BTF for our module would need pahole, and serve nobody. */
	vector_push(arguments, "CONFIG_DEBUG_INFO_BTF_MODULES=");
	return toolchain_make_variables(session, arguments);
}

struct error *kbuild_run(struct build *build, const struct kbuild_folder *folder)
{
	string_list arguments = { 0 };
	struct error *error = kbuild_command(build->session, folder->path, &arguments);

	if (error)
		return error;
	vector_push(&arguments, "modules");
	return explain_failure(build, tool_run(build, arguments, "build the module with kbuild"));
}

static void add_object(struct buffer *makefile, const char *stem, bool uses_kernel_headers)
{
	buffer_printf(makefile, PLACEHOLDER_NAME "-y += %s.o\n", stem);
	if (uses_kernel_headers)
		buffer_printf(makefile, "CFLAGS_%s.o = -include $(src)/" RUNTIME_PRELUDE "\n",
			      stem);
}

static struct error *write_sources(struct build *build, const struct kbuild_folder *folder)
{
	AUTO_BUFFER struct buffer makefile = { 0 };
	struct error *error = NULL;

	buffer_puts(&makefile, "obj-m = " PLACEHOLDER_NAME ".o\n"
			       "ccflags-remove-y = $(CC_FLAGS_FTRACE) -Werror\n"
			       "ccflags-y = -g0 -I$(src)/include");
	buffer_printf(&makefile, " %s", build->kernel->architecture->module_flag ?: "");
	vector_each(flag, &build->features)
		buffer_printf(&makefile, " %s", *flag);
	buffer_putc(&makefile, '\n');
	add_object(&makefile, "script", build->source->has_embedded_c);
	vector_each(item, &build->runtime.files) {
		const struct runtime_file *file = *item;

		if (!error)
			error = kbuild_folder_write(folder, file->name, file->text);
		if (file->is_unit)
			add_object(&makefile, arena_strndup(file->name, strlen(file->name) - 2),
				   unit_is_kernel_code(file));
	}
	if (!error)
		error = kbuild_folder_write(folder, "script.c", buffer_text(&build->source->code));
	return error ? error : kbuild_folder_write(folder, "Kbuild", buffer_text(&makefile));
}

struct error *kbuild_module(struct build *build, struct buffer *module)
{
	AUTO_KBUILD_FOLDER struct kbuild_folder folder = { 0 };
	struct error *error = features_detect(build);

	if (!error)
		error = kbuild_folder_open(build, "kbuild", &folder);
	if (!error)
		error = write_sources(build, &folder);
	if (!error)
		error = kbuild_run(build, &folder);
	if (!error)
		error = file_read(arena_printf("%s/" PLACEHOLDER_NAME ".ko", folder.path), module);
	return error;
}
