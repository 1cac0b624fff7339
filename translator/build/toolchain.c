// SPDX-License-Identifier: GPL-2.0-or-later
/* Debian's unversioned cross compilers cannot be installed beside gcc-multilib, and are often
 * absent. */
#include "translator/build/toolchain.h"

#include "lib/util/cleanup.h"
#include "lib/util/process.h"
#include "lib/util/text.h"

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

struct error *toolchain_make_variables(const struct session *session, string_list *arguments)
{
	const struct architecture *architecture = session->kernel->architecture;
	const char *prefix = prefix_for(session, architecture->abis[0]), *gcc = NULL;
	struct error *error = NULL;

	if (*prefix) {
		vector_push(arguments, arena_printf("ARCH=%s", architecture->kbuild_name));
		vector_push(arguments, arena_printf(PREFIX_VARIABLE "%s", prefix));
	}
	if (*prefix && !chosen(&session->options, "CC=") && !chosen(&session->options, "LLVM="))
		error = find_gcc(session, architecture->abis[0], prefix, &gcc);
	if (gcc)
		vector_push(arguments, arena_printf("CC=%s", gcc));
	vector_each(variable, &session->options.make_variables)
		vector_push(arguments, *variable);
	return error;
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
