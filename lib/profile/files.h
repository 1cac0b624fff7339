/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that a profile is written to. Each keeps its old contents until there are new ones. */
#ifndef SPILE_PROFILE_FILES_H
#define SPILE_PROFILE_FILES_H

#include <stdbool.h>

#include "lib/util/error.h"

struct profile;

enum profile_format {
	PROFILE_FLAME_GRAPH,
	PROFILE_FOLDED,
	PROFILE_PPROF,
	PROFILE_SAVED,
	PROFILE_FORMATS,
};

struct profile_files {
	struct profile_file {
		const char *path; /* NULL unless it is open */
		int fd;
		bool is_new; /* created by this run, and still empty */
	} files[PROFILE_FORMATS];
};

/* The flag of stap and staprun that asks for it, such as "--folded". */
const char *profile_format_flag(enum profile_format format);

/*
 * Comes before the run, so that a bad path does not waste it. `paths` has a path or NULL for each
 * format. A profile for "-" gets the standard output to itself: all else then goes to the standard
 * error. profile_files_close() follows, even after an error.
 */
struct error *profile_files_open(struct profile_files *files, const char *const *paths);

/* Nothing can be added to the profile afterwards. */
struct error *profile_files_write(struct profile_files *files, struct profile *profile);

void profile_files_close(struct profile_files *files);

#endif
