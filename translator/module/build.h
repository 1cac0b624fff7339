/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the steps of one module's build share.
 *
 * kbuild runs once for each kernel, on a stub, and its commands are recorded (kbuild_commands.c).
 * They are replayed (compile.c) on the script and on the runtime, which is kept in an archive
 * (runtime.c). The linker takes from that what the script needs (link.c). The result then gets
 * what modpost would add, from modpost.c or, where that is not known to be right, from kbuild.
 */
#ifndef SPILE_MODULE_BUILD_H
#define SPILE_MODULE_BUILD_H

#include "lib/util/process.h"
#include "translator/kernel/kernel.h"

/* Every module is built under this name, and renamed afterwards. */
#define PLACEHOLDER_NAME "spile_script"

typedef VECTOR(string_list) command_list;

/* kbuild's commands without their files. They run in the kernel's build folder. */
struct kbuild_commands {
	string_list compile;
	string_list forced_includes; /* the operands of -include, which `compile` lacks */
	command_list after_compile;  /* such as objtool; each takes the object as its last word */
	string_list link;
	const char *base_object; /* struct module, vermagic and the like */
	bool continues_after_link;
	struct cache_key key; /* of the kernel, the compiler and the commands */
};

/* The sources in formats/ and runtime/. */
struct runtime_sources {
	const char *top;	 /* the folder that holds those two */
	string_list units;	 /* the .c files, relative to `top` */
	string_list essentials;	 /* those that are no units, but parts of RUNTIME_ESSENTIALS */
	struct cache_key digest; /* of every file */
};

struct build {
	struct session *session;
	struct kernel *kernel;
	const char *folder;
	struct cache_key kernel_key;
	struct runtime_sources runtime;
	struct kbuild_commands commands;
	struct name_table exports;     /* see exports.h */
	struct name_table header_keys; /* see compile.c */
	string_list features;	       /* -D flags; see kernel_features.h */
	const char *prelude;	       /* see prelude.h */
	int lock;		       /* held while shared cache entries are made */
	bool shows_progress;
};

/* Checks the kernel's headers and makes the work folder. */
struct error *build_open(struct build *build, struct session *session);
void build_close(struct build *build);
#define AUTO_BUILD __attribute__((cleanup(build_close)))

/* Call before making a cache entry that other runs share, and then look in the cache again. */
void build_lock(struct build *build);
/* Says on a terminal what a slow build is doing. NULL erases that. */
void build_progress(struct build *build, const char *activity);
/* A path in the build's folder. */
const char *build_path(const struct build *build, const char *name);
/* The path of a file in formats/ or runtime/. */
const char *runtime_path(const struct build *build, const char *name);

/* Starts a tool in the kernel's build folder, with nothing in the environment that changes it. */
struct error *tool_start(struct build *build, string_list arguments, struct process *process);
/* Waits for it. On failure the error is "cannot ACTION" and what the tool printed. */
struct error *tool_finish(struct build *build, struct process *process, const char *action);
struct error *tool_run(struct build *build, string_list arguments, const char *action);

void append_strings(string_list *list, const string_list *more);
/* Appends the words up to a NULL. */
void append_words(string_list *list, ...) __attribute__((sentinel));

#endif
