// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A build tree has all its programs in one folder, beside a link to the sources. An installation
 * may be moved or merely unpacked, so its files are sought from where this program lies.
 */
#include "lib/util/paths.h"

#include <string.h>

#include <libiberty/libiberty.h>

#include "installation.h"
#include "lib/util/cleanup.h"
#include "lib/util/memory.h"

#define SOURCE_LINK "spile-source"

/* The build tree that this program runs from, or NULL if it is installed. */
static char *build_tree(void)
{
	AUTO_FREE char *program = realpath("/proc/self/exe", NULL);

	if (!program)
		return NULL;

	*strrchr(program, '/') = '\0';

	AUTO_FREE char *link = must_printf("%s/" SOURCE_LINK, program);

	return access(link, F_OK) == 0 ? take_pointer(program) : NULL;
}

static char *installed_path(const char *configured_folder, const char *name)
{
	AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
	AUTO_FREE char *moved =
		program ? make_relative_prefix(program, INSTALLED_BINDIR, configured_folder) : NULL;
	AUTO_FREE char *real = moved ? realpath(moved, NULL) : NULL;

	return must_printf("%s/%s", real ? real : configured_folder, name);
}

char *path_of_data(const char *name)
{
	AUTO_FREE char *tree = build_tree();
	AUTO_FREE char *link = tree ? must_printf("%s/" SOURCE_LINK, tree) : NULL;
	AUTO_FREE char *sources = link ? realpath(link, NULL) : NULL;

	return sources ? must_printf("%s/%s", sources, name)
		       : installed_path(INSTALLED_DATADIR, name);
}

char *path_of_staprun(void)
{
	AUTO_FREE char *tree = build_tree();

	return tree ? must_printf("%s/staprun", tree)
		    : installed_path(INSTALLED_BINDIR, INSTALLED_STAPRUN);
}

char *path_of_helper(const char *name)
{
	AUTO_FREE char *tree = build_tree();

	return tree ? must_printf("%s/%s", tree, name) : installed_path(INSTALLED_LIBEXECDIR, name);
}

const char *staprun_name(void)
{
	return INSTALLED_STAPRUN;
}
