/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that a profile is written to. Each keeps its old contents until there are new ones. */
#ifndef SPILE_PROFILE_FILES_H
#define SPILE_PROFILE_FILES_H

#include <stdbool.h>

#include "lib/profile/series.h"
#include "lib/util/error.h"

struct profile;

enum profile_format {
	PROFILE_FLAME_GRAPH,
	PROFILE_FOLDED,
	PROFILE_PPROF,
	PROFILE_SAVED,
	PROFILE_FORMATS,
};

/* What the command line says of the profile. */
struct profile_settings {
	const char *paths[PROFILE_FORMATS]; /* or NULL */
	const char *title;		    /* or NULL */
	bool is_inverted;		    /* only the flame graph */
	long interval;			    /* seconds between profiles, or 0 for just one */
	long kept_count;		    /* of those; 0 for the default */
	bool is_quiet;
};

struct profile_files {
	const struct profile_settings *settings;
	struct profile_file {
		const char *path; /* NULL unless it is open */
		int fd;
		bool is_new; /* created by this run, and still empty */
	} files[PROFILE_FORMATS];
	struct profile_series series; /* used in place of `files` if there is an interval */
};

/* Takes the value of --profile-every. */
struct error *profile_set_interval(struct profile_settings *settings, const char *text);
struct error *profile_settings_check(const struct profile_settings *settings);

/* The flag of stap and staprun that asks for it, such as "--folded". */
const char *profile_format_flag(enum profile_format format);

/*
 * Comes before the run, so that a bad path does not waste it. A profile for "-" gets the standard
 * output to itself: all else then goes to the standard error. profile_files_close() follows, even
 * after an error.
 */
struct error *profile_files_open(struct profile_files *files,
				 const struct profile_settings *settings);

/* Whether a format that is asked for holds addresses and source lines. */
bool profile_files_want_lines(const struct profile_files *files);

/* With an interval, each call writes new files, named for the start of the profile's one run. */
struct error *profile_files_write(struct profile_files *files, struct profile *profile);

void profile_files_close(struct profile_files *files);

#endif
