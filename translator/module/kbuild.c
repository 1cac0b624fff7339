// SPDX-License-Identifier: GPL-2.0-or-later
/* kbuild takes no path with a space in it, so it is given copies in a folder with a plain name. */
#include "translator/module/kbuild.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "translator/kernel/toolchain.h"

#define OPEN_FOLDERS_MAX 16

static bool is_plain(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("/._+-", *path))
			return false;
	return true;
}

struct error *kbuild_folder_open(struct build *build, const char *makefile,
				 struct kbuild_folder *folder)
{
	bool is_outside = !is_plain(build->folder);
	char *path = arena_printf("%s/kbuild-XXXXXX", is_outside ? P_tmpdir : build->folder);

	if (!mkdtemp(path))
		return error_advise(error_from_errno("cannot create '%s'", path),
				    "set TMPDIR to a writable folder with no space in its path");
	*folder = (struct kbuild_folder){ path, is_outside };
	return file_replace(arena_printf("%s/Kbuild", path), makefile, strlen(makefile));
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

static struct error *explain_failure(const struct build *build, const char *log)
{
	const char *program = missing_program(log);

	if (!program)
		return error_new("cannot build a module with kbuild:\n%s", log);
	return error_advise(
		error_new("building a module for kernel %s needs '%s', which is missing",
			  build->kernel->release, program),
		"install the package that has it, such as gcc, or add its folder to PATH");
}

struct error *kbuild_run(struct build *build, const struct kbuild_folder *folder,
			 string_list variables, struct buffer *log)
{
	string_list arguments = { 0 };
	struct process process = { 0 };
	struct error *error = kbuild_command(build->session, folder->path, &arguments);

	if (error)
		return error;
	/* Objects are compiled one by one and cached, so link-time optimisation is off for ours. */
	append_words(&arguments, "--no-silent", "CC_FLAGS_LTO=", NULL);
	append_strings(&arguments, &variables);
	vector_push(&arguments, "modules");
	error = tool_start(build, arguments, &process);
	if (!error && process_wait(&process, log) != 0)
		error = explain_failure(build, buffer_text(log));
	return error;
}

struct error *kbuild_finish_module(struct build *build, const char *object, struct buffer *module)
{
	static const char makefile[] =
		"obj-m = " PLACEHOLDER_NAME ".o\n" PLACEHOLDER_NAME "-y = code.o\n";
	AUTO_KBUILD_FOLDER struct kbuild_folder folder = { 0 };
	AUTO_BUFFER struct buffer code = { 0 }, log = { 0 };
	string_list variables = { 0 };
	struct error *error =
		file_read(object, &code) ?: kbuild_folder_open(build, makefile, &folder);

	if (error)
		return error;
	/* objtool has already seen the code. */
	vector_push(&variables, "cmd_objtool=");
	/* modpost wants a .cmd file for each object. */
	return file_replace(arena_printf("%s/code.o", folder.path), code.bytes, code.length)
		?: file_replace(arena_printf("%s/.code.o.cmd", folder.path), "", 0)
		?: kbuild_run(build, &folder, variables, &log)
		?: file_read(arena_printf("%s/" PLACEHOLDER_NAME ".ko", folder.path), module);
}
