// SPDX-License-Identifier: GPL-2.0-or-later
/* Names the package that would supply an object's DWARF. */
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/process.h"
#include "translator/build/kernel.h"
#include "lib/util/text.h"
#include "translator/debuginfo/sources.h"

static bool uses_dpkg(void)
{
	return !access("/etc/debian_version", F_OK);
}

/* The answer is "PACKAGE[:ARCHITECTURE]: PATH", after any lines about diversions. */
static const char *package_listing(const char *path)
{
	AUTO_BUFFER struct buffer answer = { 0 };
	const char *const arguments[] = { "dpkg-query", "--search", path, NULL };
	const char *const environment[] = { "LC_ALL=C", NULL };
	struct error *error = process_run(
		&(struct command){ .arguments = arguments, .environment = environment }, &answer);
	const char *line = error ? "" : buffer_text(&answer);

	error_free(error);
	while (starts_with(line, "diversion ") || starts_with(line, "local diversion "))
		line = next_line(line);
	return *line ? arena_strndup(line, strcspn(line, ":,")) : NULL;
}

static const char *debian_package_of(const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL);
	const char *package = real ? package_listing(real) : NULL;

	/* A package may still list a file under /lib or /bin, which are links into /usr. */
	if (!package && real && starts_with(real, "/usr/"))
		return package_listing(real + strlen("/usr"));
	return package;
}

static const char *program_remedy(struct debuginfo *info)
{
	const char *rejected = object_rejected_debug_file(info->sources->object);
	const char *package;

	if (rejected)
		return arena_printf("%s is from another build; install the matching one", rejected);
	package = debian_package_of(info->name);
	if (package)
		return arena_printf("install %s-%s, or set DEBUGINFOD_URLS", package,
				    strcmp(package, "libc6") ? "dbgsym" : "dbg");
	return arena_printf("build %s with -g, or install its debuginfo package", info->name);
}

static const char *kernel_remedy(struct debuginfo *info)
{
	const char *release = info->session->kernel->release;

	if (kernel_dwarf_is_ignored())
		return "unset " IGNORE_KERNEL_DWARF;
	if (uses_dpkg())
		return arena_printf("install linux-image-%s-dbg (-dbgsym on Ubuntu)", release);
	return arena_printf("install kernel-debuginfo-%s", release);
}

const char *debuginfo_remedy(struct debuginfo *info)
{
	struct debuginfo_sources *sources = info->sources;

	if (!sources->remedy && !debuginfo_has_dwarf(info))
		sources->remedy = info->kind == DEBUGINFO_PROGRAM ? program_remedy(info)
								  : kernel_remedy(info);
	return sources->remedy;
}

struct error *debuginfo_require_dwarf(struct debuginfo *info, const char *what)
{
	if (debuginfo_has_dwarf(info))
		return NULL;
	return error_advise(error_new("%s needs DWARF debug information, and %s has none", what,
				      info->kind == DEBUGINFO_KERNEL ? "the kernel" : info->name),
			    "%s", debuginfo_remedy(info));
}
