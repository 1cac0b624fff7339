/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From what a script calls a program to a path that staprun can open from any folder. */
#ifndef SPILE_DEBUGINFO_PROGRAM_PATH_H
#define SPILE_DEBUGINFO_PROGRAM_PATH_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/util/error.h"
#include "lib/util/vector.h"

bool same_file(const char *left, const char *right);

/* Absolute and without links, but that /proc/PID/root stays. NULL with errno set. */
const char *canonical_path(const char *path);
/* What an absolute path means to a process that has another file there; else `path`. */
const char *path_as_seen_by(int pid, const char *path);
/* The PID in a path that starts with /proc/PID/root, or 0. */
int path_root_owner(const char *path);

/* Searches $PATH as a shell does. For a script it gives the interpreter. */
struct error *path_of_named_program(const char *name, const char **path);
struct error *path_of_command(const char *text, const char **path);
struct error *path_of_process(int pid, const char **path);

/*
 * The library of that name that the process has mapped, or else that ld.so would give it, or the
 * command, or the shell. `pid` may be 0 and `command` NULL. NULL if there is none.
 */
const char *path_of_library(int pid, const char *command, const char *name);

/* Where Debian keeps the library that a path of Red Hat's names; NULL if it is no such path. */
const char *multiarch_pattern(const char *path);
/* The ELF files that a shell pattern matches, there too, each once. */
string_list paths_matching(const char *pattern);

struct mapping {
	uint64_t start, end, offset;
	const char *path;
};

typedef VECTOR(struct mapping) mapping_list;

/* The code that a running process has mapped from files. */
struct error *process_mappings(int pid, mapping_list *mappings);

#endif
