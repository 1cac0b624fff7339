/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command that compiles kernel code. */
#ifndef SPILE_MODULE_COMPILER_H
#define SPILE_MODULE_COMPILER_H

#include "translator/module/build.h"

enum environment {
	NO_HEADERS,	/* a script */
	KERNEL_TYPES,	/* what kbuild gives every file; for the portable runtime */
	KERNEL_HEADERS, /* also prelude.h and compat.h */
};

/*
 * The compiler and its flags, without any file. KERNEL_HEADERS needs prelude_prepare() and
 * features_detect().
 */
string_list compiler_command(const struct build *build, enum environment environment);

/* Adds the flags that are not from kbuild, but for paths: a copy of Spile shares the cache. */
void compiler_add_to_key(const struct build *build, enum environment environment,
			 struct cache_key *key);

bool compiler_is_gcc(const struct build *build);

/* Saves GCC a quarter of the time that headers take. Messages then do not look inside macros. */
#define GCC_UNTRACKED_MACROS "-ftrack-macro-expansion=0"

#endif
