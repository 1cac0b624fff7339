// SPDX-License-Identifier: GPL-2.0-or-later
/* A build tree has all its programs in one folder, beside a link to the sources. */
#include "lib/util/paths.h"

#include <libgen.h>

#include "lib/util/cleanup.h"
#include "lib/util/memory.h"

#define SOURCE_LINK "spile-source"

/* The build tree that this program runs from, or NULL if it is installed. */
static char *build_tree(void)
{
	AUTO_FREE char *program = realpath("/proc/self/exe", NULL);

	if (!program)
		return NULL;

	const char *folder = dirname(program);
	AUTO_FREE char *link = must_printf("%s/" SOURCE_LINK, folder);

	return access(link, F_OK) == 0 ? must_strdup(folder) : NULL;
}

char *path_of_data(const char *name)
{
	AUTO_FREE char *tree = build_tree();
	AUTO_FREE char *link = tree ? must_printf("%s/" SOURCE_LINK, tree) : NULL;
	AUTO_FREE char *sources = link ? realpath(link, NULL) : NULL;

	return must_printf("%s/%s", sources ? sources : SPILE_DATADIR, name);
}

char *path_of_program(const char *name)
{
	AUTO_FREE char *tree = build_tree();

	return must_printf("%s/%s", tree ? tree : SPILE_BINDIR, name);
}

char *path_of_helper(const char *name)
{
	AUTO_FREE char *tree = build_tree();

	return must_printf("%s/%s", tree ? tree : SPILE_LIBEXECDIR, name);
}
