/* SPDX-License-Identifier: GPL-2.0-or-later */
/* staprun's command line. */
#ifndef SPILE_LOADER_OPTIONS_H
#define SPILE_LOADER_OPTIONS_H

#include <stdint.h>

#include "lib/profile/files.h"
#include "lib/util/error.h"
#include "lib/util/targets.h"
#include "lib/util/vector.h"

enum run_mode {
	RUN_ATTACHED,
	RUN_DETACHED = 'L',
	RUN_AS_DAEMON = 'D',
	RUN_ATTACH = 'A',
	RUN_DELETE = 'd',
	RUN_SERVE = 1, /* --serve */
};

/* From stap --remote, as --host=INDEX,FD,TIMEOUT,URL,MODULE. */
struct host {
	int index;
	int stream_fd;	     /* or -1 for this machine */
	int timeout_seconds; /* for the connection, or 0 */
	const char *url;
	const char *module_path;
};

struct run_options {
	enum run_mode mode;
	const char *module_path; /* for -A and -d, a name */
	char **settings;	 /* NAME=VALUE, ending with NULL */
	const char *command;
	struct targets targets;
	const char *output_path;
	uint64_t file_size; /* -S, in bytes; 0 for no limit */
	long file_count;    /* -S; 0 for no limit */
	uint32_t buffer_size;
	long timeout_seconds; /* negative for none */
	int verbosity;
	bool no_warnings;
	bool no_on_demand;
	bool no_demangle;
	bool no_script_frames;
	struct profile_settings profile;
	bool writes_profile;
	struct recording *recording; /* once the profile's files are open */
	int stream_fd;		     /* --connect, or -1 */
	int armed_fd;		     /* is sent a byte once the probes are armed; or -1 */
	VECTOR(struct host) hosts;
	const struct host *host; /* the one of those that this process serves, or NULL */
	bool prefixes_hosts;
};

/* Whether the targets are more than struct sp_configuration can name. */
static inline bool chooses_targets(const struct run_options *options)
{
	return options->targets.values.count > (options->targets.kind == SP_TARGET_PID);
}

/* Exits after -h and -V. */
struct error *run_options_parse(struct run_options *options, int argc, char **argv);

#endif
