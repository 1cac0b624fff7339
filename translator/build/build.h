/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the steps of one module's build share.
 *
 * kbuild runs once per kernel, on a stub, and its command lines are kept (recipe.c). They are then
 * replayed (compile.c) on the script and on the runtime units that it needs (units.c), and the
 * objects are linked and given what modpost would add (link.c). Where that is not known to be
 * safe, kbuild does it all (kbuild.c). Either result is cached, and then named (module.c).
 */
#ifndef SPILE_BUILD_BUILD_H
#define SPILE_BUILD_BUILD_H

#include "lib/util/process.h"
#include "translator/build/kernel.h"
#include "translator/build/module.h"
#include "translator/build/sources.h"

/* Every module is built under this name. */
#define PLACEHOLDER_NAME "spile_script"

/* kbuild's commands without their files. They run in the kernel's build folder. */
struct recipe {
	string_list compile;
	string_list forced_includes; /* the operands of -include, which `compile` lacks */
	string_list objtool;	     /* empty if this kernel does not use it */
	string_list link;
	const char *obstacle;	 /* why the commands cannot be replayed, or NULL */
	const char *base_object; /* struct module, vermagic and the like */
	struct cache_key key;	 /* of the kernel and its compiler */
};

struct build {
	struct session *session;
	struct kernel *kernel;
	const struct module_source *source;
	const char *folder;
	struct runtime_sources runtime;
	struct cache_key kernel_key;
	struct recipe recipe;
	struct name_table exports; /* see exports.h */

	string_list features; /* -D flags */
	const char *prelude;  /* the header to force on kernel code, once it is ready */
	struct cache_key prelude_key;
	int lock; /* held while shared entries are made */
	bool shows_progress;
};

/* Call before making an entry that other runs share, and then look in the cache again. */
void build_lock(struct build *build);
/* Says on a terminal what a slow build is doing. */
void build_progress(struct build *build, const char *activity);
/* A path in the build's folder. */
const char *build_path(const struct build *build, const char *name);

/* Starts a tool in the kernel's build folder, with nothing in the environment that changes it. */
struct error *tool_start(struct build *build, string_list arguments, struct process *process);
/* Waits for it. On failure the error is "cannot ACTION" and what the tool printed. */
struct error *tool_finish(struct build *build, struct process *process, const char *action);
struct error *tool_run(struct build *build, string_list arguments, const char *action);

void append_strings(string_list *list, const string_list *more);

#endif
