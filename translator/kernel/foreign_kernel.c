// SPDX-License-Identifier: GPL-2.0-or-later
/* The work is unpack-debian.sh's. */
#include "translator/kernel/foreign_kernel.h"

#include <stdio.h>

#include "lib/util/arena.h"
#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/paths.h"
#include "lib/util/process.h"

const char *foreign_kernel_root(const struct architecture *architecture)
{
	AUTO_FREE char *folder = cache_neighbour("kernels");

	return folder ? arena_printf("%s/%s", folder, architecture->debian_name) : NULL;
}

struct error *foreign_kernel_fetch(const struct architecture *architecture, const char *release)
{
	AUTO_FREE char *script = path_of_data("translator/kernel/unpack-debian.sh");
	AUTO_BUFFER struct buffer output = { 0 };
	const char *root = foreign_kernel_root(architecture);
	const char *const arguments[] = { "bash", script,   architecture->debian_name,
					  root,	  "kernel", release,
					  NULL };
	struct process process = { 0 };

	if (!root)
		return error_advise(error_new("there is no cache to unpack a kernel for %s in",
					      architecture->name),
				    "set XDG_CACHE_HOME to a private folder");
	fprintf(stderr, "Fetching Debian's %s kernel and its headers with apt, once, into %s.\n",
		release ?: architecture->name, root);

	struct error *error = process_start(&process, &(struct command){ .arguments = arguments });

	if (!error && process_wait(&process, &output) != 0) {
		while (output.length && output.bytes[output.length - 1] == '\n')
			buffer_resize(&output, output.length - 1);
		error = error_new("cannot fetch a kernel for %s: %s", architecture->name,
				  buffer_text(&output));
	}
	return error_advise(
		error,
		"unpack an image and its headers in a folder that SPILE_KERNEL_PATH names, or give -r a build tree");
}
