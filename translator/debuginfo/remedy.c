// SPDX-License-Identifier: GPL-2.0-or-later
/* Names the package that would supply an object's DWARF. */
#include <glob.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "translator/build/kernel.h"
#include "translator/debuginfo/sources.h"

#define DPKG_LISTS "/var/lib/dpkg/info"

static bool uses_dpkg(void)
{
	return !access(DPKG_LISTS, F_OK);
}

static bool list_names_file(const char *list, const char *path)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	AUTO_FREE char *line = must_printf("\n%s\n", path);
	/* A package may still list a file under /lib or /bin, which are links into /usr. */
	AUTO_FREE char *old_line =
		must_printf("\n%s\n", path + (strncmp(path, "/usr/", 5) ? 0 : 4));

	error_free(file_read(list, &contents));
	return strstr(buffer_text(&contents), line) || strstr(buffer_text(&contents), old_line);
}

static const char *debian_package_of(const char *path)
{
	AUTO_FREE char *real_path = realpath(path, NULL);
	const char *package = NULL;
	glob_t lists;

	if (!real_path || glob(DPKG_LISTS "/*.list", GLOB_NOSORT, NULL, &lists))
		return NULL;
	for (size_t i = 0; i < lists.gl_pathc && !package; i++) {
		const char *name = basename(lists.gl_pathv[i]);
		const char *end = strchr(name, ':') ?: strrchr(name, '.');

		if (list_names_file(lists.gl_pathv[i], real_path))
			package = arena_strndup(name, (size_t)(end - name));
	}
	globfree(&lists);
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
