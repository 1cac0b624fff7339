/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles files with kbuild's commands. An object is cached under what the compiler read for it.
 */
#ifndef SPILE_MODULE_COMPILE_H
#define SPILE_MODULE_COMPILE_H

#include "translator/module/compiler.h"

struct compilation {
	const char *name; /* for messages */
	const char *source;
	enum environment environment;
	bool is_forced;	      /* even if it is cached */
	bool is_by_user;      /* so its messages should explain macros */
	bool is_self_reliant; /* it is not worth precompiling the prelude for */

	/* The result is one of these two. */
	const char *object;
	struct error *error;

	struct cache_key key; /* of the commands and the source; afterwards also of the headers */
	struct process process;
};

typedef VECTOR(struct compilation *) compilation_list;

/* Sets the file's object if the cache has it. */
bool compile_find_cached(struct build *build, struct compilation *file);

/* Uses every CPU. A file that does not compile is no failure of this call. */
struct error *compile_files(struct build *build, const compilation_list *files);

#endif
