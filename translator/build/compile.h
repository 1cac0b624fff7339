/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles one file by the kernel's recipe. */
#ifndef SPILE_BUILD_COMPILE_H
#define SPILE_BUILD_COMPILE_H

#include "translator/build/build.h"

enum environment {
	NO_HEADERS,	/* a script */
	KERNEL_TYPES,	/* what kbuild gives every file: the portable core */
	KERNEL_HEADERS, /* the prelude and the features too; needs prelude_prepare() */
};

struct compilation {
	const char *source, *object;
	const char *action; /* for errors, such as "compile the script" */
	struct process process;
};

/* Sets build->prelude, precompiling it if the cache has no copy. */
struct error *prelude_prepare(struct build *build);

/* The compiler and its flags, without any file. */
string_list compile_command(const struct build *build, enum environment environment);

struct error *compile_start(struct build *build, struct compilation *compilation,
			    enum environment environment);
/* Waits for the compiler, and runs objtool. */
struct error *compile_finish(struct build *build, struct compilation *compilation);

#endif
