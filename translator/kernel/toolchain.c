// SPDX-License-Identifier: GPL-2.0-or-later
/* Debian's unversioned cross compilers cannot be installed beside gcc-multilib, and are often
 * absent. */
#include "translator/kernel/toolchain.h"

#include <sys/sysinfo.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/process.h"
#include "lib/util/text.h"

#define SPECIAL_BYTES " \t\n:;&|<>()$`\\\"'*?[#%"
#define OLDEST_GCC 8
#define NEWEST_GCC 30
#define PREFIX_VARIABLE "CROSS_COMPILE="

/* The value that -B gives, or NULL. */
static const char *chosen(const struct options *options, const char *assignment)
{
	const char *value = NULL;

	vector_each(variable, &options->make_variables)
		if (starts_with(*variable, assignment))
			value = *variable + strlen(assignment);
	return value;
}

bool toolchain_is_customised(const struct options *options)
{
	vector_each(variable, &options->make_variables)
		if (!starts_with(*variable, PREFIX_VARIABLE) && !starts_with(*variable, "ARCH="))
			return true;
	return false;
}

static const char *if_installed(const char *program)
{
	AUTO_FREE char *path = process_find_program(program);

	return path ? program : NULL;
}

static struct error *find_gcc(const struct session *session, const struct abi *abi,
			      const char *prefix, const char **gcc)
{
	long kernels =
		strtol(kernel_config(session->kernel, "CONFIG_GCC_VERSION"), NULL, 10) / 10000;

	*gcc = if_installed(arena_printf("%sgcc-%ld", prefix, kernels))
		       ?: if_installed(arena_printf("%sgcc", prefix));
	for (int version = NEWEST_GCC; !*gcc && version >= OLDEST_GCC; version--)
		*gcc = if_installed(arena_printf("%sgcc-%d", prefix, version));
	if (*gcc)
		return NULL;
	return error_advise(
		error_new("building for %s needs %sgcc, which was not found", abi->name, prefix),
		"install gcc-%s, or name another with -B CROSS_COMPILE=PREFIX", abi->triplet);
}

/* What the names of the tools for `abi` start with; "" for this machine's own. */
static const char *prefix_for(const struct session *session, const struct abi *abi)
{
	const struct architecture *host = architecture_of_host(), *owner = architecture_of_abi(abi);

	/* With a flag, one compiler serves both word sizes. */
	if (abi->compiler_flag)
		abi = owner->abis[0];

	const char *given = chosen(&session->options, PREFIX_VARIABLE);

	if (given && abi == session->kernel->architecture->abis[0])
		return given;
	return host && abi == host->abis[0] ? "" : arena_printf("%s-", abi->triplet);
}

static struct error *add_make_variables(const struct session *session, string_list *arguments)
{
	const struct architecture *architecture = session->kernel->architecture;
	const char *prefix = prefix_for(session, architecture->abis[0]), *gcc = NULL;
	struct error *error = NULL;

	if (*prefix) {
		vector_push(arguments, arena_printf("ARCH=%s", architecture->kbuild_name));
		vector_push(arguments, arena_printf(PREFIX_VARIABLE "%s", prefix));
	}
	if (*kernel_config(session->kernel, "CONFIG_CC_IS_CLANG"))
		vector_push(arguments, *kernel_config(session->kernel, "CONFIG_LD_IS_LLD")
					       ? "LLVM=1"
					       : "CC=clang");
	else if (*prefix && !chosen(&session->options, "CC=") &&
		 !chosen(&session->options, "LLVM="))
		error = find_gcc(session, architecture->abis[0], prefix, &gcc);
	if (gcc)
		vector_push(arguments, arena_printf("CC=%s", gcc));
	vector_each(variable, &session->options.make_variables)
		vector_push(arguments, *variable);
	return error;
}

/*
 * Debian's Makefile only includes another, and newer ones also set KBUILD_OUTPUT, both by absolute
 * paths. For headers that are unpacked and not installed, this tells make where those really are.
 */
static void relocate_makefile(const struct kernel *kernel, string_list *arguments)
{
	AUTO_BUFFER struct buffer makefile = { 0 };

	if (!*kernel->root)
		return;
	error_free(file_read(arena_printf("%s/Makefile", kernel->build_dir), &makefile));

	bool sets_output = starts_with(buffer_text(&makefile), "KBUILD_OUTPUT=/");
	const char *line = sets_output ? next_line(makefile.bytes) : buffer_text(&makefile);

	if (!starts_with(line, "include /"))
		return;

	const char *included = strchr(line, '/');
	const char *path =
		arena_printf("%s%.*s", kernel->root, (int)strcspn(included, "\n"), included);

	if (access(path, R_OK) != 0)
		return;
	vector_push(arguments, arena_printf("--file=%s", path));
	if (sets_output)
		vector_push(arguments, arena_printf("KBUILD_OUTPUT=%s", kernel->build_dir));
}

struct error *kbuild_command(const struct session *session, const char *folder,
			     string_list *arguments)
{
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
	relocate_makefile(session->kernel, arguments);
	vector_push(arguments, arena_printf("M=%s", folder));
	/* BTF for our module would need pahole, and serve nobody. */
	vector_push(arguments, "CONFIG_DEBUG_INFO_BTF_MODULES=");
	return add_make_variables(session, arguments);
}

struct error *toolchain_compiler(const struct session *session, const struct abi *abi,
				 string_list *command)
{
	const char *prefix = prefix_for(session, abi), *gcc = "gcc";
	struct error *error = *prefix ? find_gcc(session, abi, prefix, &gcc) : NULL;

	vector_push(command, gcc);
	if (abi->compiler_flag)
		vector_push(command, abi->compiler_flag);
	return error;
}
