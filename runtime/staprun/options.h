/* SPDX-License-Identifier: GPL-2.0-or-later */
/* staprun's command line. */
#ifndef SPILE_STAPRUN_OPTIONS_H
#define SPILE_STAPRUN_OPTIONS_H

#include <stdint.h>

#include "lib/profile/files.h"
#include "lib/util/error.h"

struct run_options {
	const char *module_path;
	char **settings; /* NAME=VALUE, ending with NULL */
	const char *command;
	int target_pid;
	const char *output_path;
	uint64_t file_size; /* -S, in bytes; 0 for no limit */
	long file_count;    /* -S; 0 for no limit */
	uint32_t buffer_size;
	long timeout_seconds; /* negative for none */
	int verbosity;
	bool no_warnings;
	bool no_on_demand;
	bool no_demangle;
	const char *profile_paths[PROFILE_FORMATS]; /* or NULL */
	bool writes_profile;
	struct profile_files *profile_files; /* those, once they are open */
	int stream_fd;			     /* --connect, or -1 */
};

/* Exits after -h and -V. */
struct error *run_options_parse(struct run_options *options, int argc, char **argv);

#endif
