/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the command line asked for. */
#ifndef SPILE_OPTIONS_H
#define SPILE_OPTIONS_H

#include <stdbool.h>
#include <sys/resource.h>

#include "lib/profile/files.h"
#include "lib/util/targets.h"
#include "lib/util/vector.h"

enum pass {
	PASS_PARSE = 1,
	PASS_ELABORATE,
	PASS_TRANSLATE,
	PASS_COMPILE,
	PASS_RUN,
};

enum listing {
	LIST_NOTHING,
	LIST_POINTS,	       /* -l */
	LIST_POINTS_VARIABLES, /* -L */
	LIST_FUNCTIONS,	       /* --dump-functions */
	LIST_ALIASES,	       /* --dump-probe-aliases */
	LIST_PROBE_TYPES,      /* --dump-probe-types */
};

struct options {
	string_list words;	      /* all of them, the rc file's too */
	const char *script_file;      /* FILE, or "-" */
	const char *script_text;      /* -e */
	string_list extra_scripts;    /* -E */
	string_list script_arguments; /* $1, @1, argv */
	string_list include_dirs;     /* -I */
	enum pass last_pass;	      /* -p */
	int verbosity[PASS_RUN + 1];  /* -v, --vp; by pass */
	enum listing listing;
	const char *listed_point;
	bool is_example; /* --example; script_file is already its path */
	bool wants_help, wants_version, wants_doctor;

	bool guru;	     /* -g */
	bool unoptimized;    /* -u */
	bool no_warnings;    /* -w */
	bool warnings_fatal; /* -W */
	bool timing;	     /* -t */
	bool json;
	bool skip_bad_variables;
	bool suppress_handler_errors;
	bool suppress_time_limits;
	bool no_global_display; /* unread globals are not printed at exit */
	const char *compatible; /* what systemtap_v answers */
	string_list defines;	/* -D, as NAME or NAME=VALUE */

	string_list unwind_objects; /* -d */
	bool ldd;
	struct profile_settings profile;
	bool makes_profile; /* one of its paths is given */
	bool merges_profiles, compares_profiles, normalizes_profiles;
	const char *profile_array;

	const char *release;	  /* -r */
	const char *architecture; /* -a */
	const char *sysroot;
	const char *module_name;    /* -m */
	string_list make_variables; /* -B */
	bool keep_work_dir;	    /* -k */
	bool disable_cache;
	const char *resource_limits[RLIM_NLIMITS]; /* --rlimit-*, or NULL */
	const char *signing_key; /* --sign-module, as KEY[,CERTIFICATE]; "" for the machine's */

	bool vm;
	string_list remotes;
	bool detaches; /* -F */
	bool has_output_file;
	const char *command;	       /* -c */
	struct targets targets;	       /* -x, --comm, --cgroup, --container */
	string_list staprun_arguments; /* the flags that only staprun acts on, ready to pass */
	string_list global_settings;   /* -G, as NAME=VALUE */
};

enum options_outcome {
	OPTIONS_PROCEED,
	OPTIONS_DONE,	 /* help or the version was printed */
	OPTIONS_INVALID, /* and the error was reported */
};

enum options_outcome options_parse(struct options *options, int count, char **arguments);

#endif
