/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles files with kbuild's commands. An object is cached under what the compiler read for it.
 */
#ifndef SPILE_MODULE_COMPILE_H
#define SPILE_MODULE_COMPILE_H

#include "translator/module/build.h"

enum environment {
	NO_HEADERS,	/* a script */
	KERNEL_TYPES,	/* what kbuild gives every file; for the portable runtime */
	KERNEL_HEADERS, /* also prelude.h and compat.h; needs features_detect() */
};

struct compilation {
	const char *name; /* for messages */
	const char *source;
	enum environment environment;
	bool is_forced; /* even if it is cached */

	/* The result is one of these two. */
	const char *object;
	struct error *error;

	struct cache_key key; /* of the commands and the source; afterwards also of the headers */
	struct process process;
};

typedef VECTOR(struct compilation *) compilation_list;

/* Sets build->prelude, and precompiles it if the cache has no copy. */
struct error *prelude_prepare(struct build *build);

/* The compiler and its flags, without any file. KERNEL_HEADERS needs prelude_prepare(). */
string_list compile_command(const struct build *build, enum environment environment);

/* Uses every CPU. A file that does not compile is no failure of this call. */
struct error *compile_files(struct build *build, const compilation_list *files);

#endif
