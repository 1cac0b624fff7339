// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/options.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "config.h"
#include "formats/protocol.h"
#include "lib/util/cleanup.h"
#include "lib/util/process.h"

#define MEGABYTE (1024UL * 1024)
#define SEE_HELP "see 'staprun -h'"

enum {
	OPTION_CONNECT = UCHAR_MAX + 1,
	OPTION_HOST,
	OPTION_REMOTE_PREFIX,
	OPTION_SERVE,
	OPTION_NO_ON_DEMAND,
	OPTION_NO_DEMANGLE,
	OPTION_NO_SCRIPT_FRAMES,
	OPTION_TITLE,
	OPTION_INVERTED,
	OPTION_PROFILE_EVERY,
	OPTION_TARGET,					  /* plus an enum sp_target_kind */
	OPTION_PROFILE = OPTION_TARGET + SP_TARGET_KINDS, /* plus an enum profile_format */
};

static const char usage[] =
	"Usage: staprun [OPTION]... MODULE.ko [NAME=VALUE]...\n"
	"       staprun -A [OPTION]... NAME\n"
	"       staprun -d NAME\n"
	"Runs a module built by 'stap -p4'. NAME=VALUE sets one of the script's globals.\n"
	"\n"
	"  -c CMD          start CMD once the probes are armed, and end when it does\n"
	"  -x PID[,PID]    make these processes the targets\n"
	"  --comm=NAME, --cgroup=PATH, --container=ID\n"
	"                  or all such processes, including those that start later\n"
	"  -o FILE         write the output to FILE, which may hold strftime formats\n"
	"  -S SIZE[,N]     start a new FILE every SIZE megabytes, and keep the last N\n"
	"  -s MEGABYTES    the size of the buffer in the kernel (default 8)\n"
	"  -T SECONDS      end after this long\n"
	"  -L              return once the probes are armed, and record the newest output\n"
	"  -D              the same with -o FILE, and print the process ID that ends it\n"
	"  -A              print what was recorded and what follows; Ctrl-\\ detaches again\n"
	"  -d              end a detached script and drop its output; NAME may be '*'\n"
	"  -v              say what is happening\n"
	"  -w              print no warnings\n"
	"  --no-on-demand  unwind with the tables in the module only\n"
	"  --no-demangle   print C++ and Rust names as the linker has them\n"
	"  --no-script-frames\n"
	"                  leave the frames of Python and other interpreters out of stacks\n"
	"  --flamegraph=FILE, --folded=FILE, --pprof=FILE, --save-profile=FILE\n"
	"                  write a profile, if the module was built with one of these\n"
	"  --title=TEXT    the profile's heading\n"
	"  --inverted      start the flame graph from the leaves\n"
	"  --profile-every=SECONDS[,N]\n"
	"                  write a profile this often, and keep the last N (default 1000)\n"
	"  -h, -V          print this help, or the version\n";

static const struct option long_options[] = {
	{ "connect", required_argument, NULL, OPTION_CONNECT },
	{ "host", required_argument, NULL, OPTION_HOST },
	{ "remote-prefix", no_argument, NULL, OPTION_REMOTE_PREFIX },
	{ "serve", no_argument, NULL, OPTION_SERVE },
	{ "no-on-demand", no_argument, NULL, OPTION_NO_ON_DEMAND },
	{ "no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE },
	{ "no-script-frames", no_argument, NULL, OPTION_NO_SCRIPT_FRAMES },
	{ "flamegraph", required_argument, NULL, OPTION_PROFILE + PROFILE_FLAME_GRAPH },
	{ "folded", required_argument, NULL, OPTION_PROFILE + PROFILE_FOLDED },
	{ "pprof", required_argument, NULL, OPTION_PROFILE + PROFILE_PPROF },
	{ "save-profile", required_argument, NULL, OPTION_PROFILE + PROFILE_SAVED },
	{ "title", required_argument, NULL, OPTION_TITLE },
	{ "inverted", no_argument, NULL, OPTION_INVERTED },
	{ "profile-every", required_argument, NULL, OPTION_PROFILE_EVERY },
	{ "comm", required_argument, NULL, OPTION_TARGET + SP_TARGET_COMM },
	{ "cgroup", required_argument, NULL, OPTION_TARGET + SP_TARGET_CGROUP },
	{ "container", required_argument, NULL, OPTION_TARGET + SP_TARGET_CONTAINER },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static struct error *parse_number(const char *flag, const char *text, long least, long most,
				  long *value)
{
	char *end;

	errno = 0;
	*value = strtol(text, &end, 10);
	if (!errno && end != text && !*end && *value >= least && *value <= most)
		return NULL;
	return error_advise(error_new("'%s' is not a valid value for %s", text, flag),
			    "give a whole number from %ld to %ld", least, most);
}

static struct error *parse_rotation(struct run_options *options, const char *text)
{
	AUTO_FREE char *size = must_strdup(text);
	char *count = strchr(size, ',');
	long megabytes;

	if (count)
		*count++ = '\0';

	struct error *error = parse_number("-S", size, 1, INT_MAX, &megabytes);

	options->file_size = megabytes * MEGABYTE;
	if (!error && count)
		error = parse_number("-S", count, 1, INT_MAX, &options->file_count);
	return error;
}

static struct error *parse_host(struct run_options *options, const char *text)
{
	char *rest = arena_strdup(text);
	long numbers[3];

	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		struct error *error =
			parse_number("--host", strsep(&rest, ",") ?: "", -1, INT_MAX, &numbers[i]);

		if (error)
			return error;
	}

	const char *url = strsep(&rest, ",");

	if (!rest)
		return error_new("--host is for stap --remote alone");
	vector_push(&options->hosts,
		    (struct host){ (int)numbers[0], (int)numbers[1], (int)numbers[2], url, rest });
	return NULL;
}

static struct error *set_mode(struct run_options *options, enum run_mode mode)
{
	if (options->mode && options->mode != mode)
		return error_advise(error_new("only one of -L, -D, -A and -d can be given"),
				    SEE_HELP);
	options->mode = mode;
	return NULL;
}

static struct error *take_value(struct run_options *options, int option)
{
	struct error *error = NULL;
	long value;

	switch (option) {
	case 'x':
		error = targets_add(&options->targets, SP_TARGET_PID, optarg);
		break;
	case OPTION_TARGET ... OPTION_TARGET + SP_TARGET_KINDS - 1:
		error = targets_add(&options->targets, option - OPTION_TARGET, optarg);
		break;
	case OPTION_PROFILE_EVERY:
		error = profile_set_interval(&options->profile, optarg);
		break;
	case 'b': /* as SystemTap's staprun calls it */
	case 's':
		error = parse_number(option == 's' ? "-s" : "-b", optarg, 1,
				     SP_BUFFER_MEGABYTES_MAX, &value);
		options->buffer_size = value * MEGABYTE;
		break;
	case 'T':
		error = parse_number("-T", optarg, 0, INT_MAX, &options->timeout_seconds);
		break;
	case 'S':
		error = parse_rotation(options, optarg);
		break;
	default:
		error = parse_number("--connect", optarg, 0, INT_MAX, &value);
		options->stream_fd = (int)value;
		if (!error && fcntl(options->stream_fd, F_GETFD) < 0)
			error = error_from_errno("cannot use descriptor %ld", value);
	}
	return error;
}

static struct error *take_option(struct run_options *options, int option, const char *word)
{
	switch (option) {
	case 'c':
		options->command = optarg;
		return *optarg ? NULL
			       : error_advise(error_new("the -c command is empty"), SEE_HELP);
	case 'o':
		options->output_path = optarg;
		return NULL;
	case 'v':
		options->verbosity++;
		return NULL;
	case 'w':
		options->no_warnings = options->profile.is_quiet = true;
		return NULL;
	case RUN_DETACHED:
	case RUN_AS_DAEMON:
	case RUN_ATTACH:
	case RUN_DELETE:
		return set_mode(options, option);
	case OPTION_SERVE:
		return set_mode(options, RUN_SERVE);
	case OPTION_HOST:
		return parse_host(options, optarg);
	case OPTION_REMOTE_PREFIX:
		options->prefixes_hosts = true;
		return NULL;
	case OPTION_NO_ON_DEMAND:
		options->no_on_demand = true;
		return NULL;
	case OPTION_NO_SCRIPT_FRAMES:
		options->no_script_frames = true;
		return NULL;
	case OPTION_NO_DEMANGLE:
		options->no_demangle = true;
		return NULL;
	case OPTION_PROFILE ... OPTION_PROFILE + PROFILE_FORMATS - 1:
		options->profile.paths[option - OPTION_PROFILE] = optarg;
		options->writes_profile = true;
		return NULL;
	case OPTION_TITLE:
		options->profile.title = optarg;
		return NULL;
	case OPTION_INVERTED:
		options->profile.is_inverted = true;
		return NULL;
	case 'h':
	case 'V':
		fputs(option == 'h' ? usage : "staprun (" PACKAGE_NAME ") " PACKAGE_VERSION "\n",
		      stdout);
		exit(process_exit_status(0));
	case ':':
		return error_advise(error_new("%s needs a value", word), SEE_HELP);
	case '?':
		return error_advise(error_new("Spile's staprun has no option %s", word), SEE_HELP);
	default:
		return take_value(options, option);
	}
}

static struct error *check(const struct run_options *options)
{
	bool shapes_run = options->command || options->targets.values.count ||
			  options->buffer_size || options->writes_profile || *options->settings;

	if (!options->module_path && !options->hosts.count && options->mode != RUN_SERVE)
		return error_advise(error_new("no module is named"), SEE_HELP);
	if (shapes_run && (options->mode == RUN_ATTACH || options->mode == RUN_DELETE))
		return error_advise(
			error_new("-%c is for a script that already runs", options->mode),
			"give -c, -x, -s, profiles and globals when you start it");
	if (options->mode == RUN_AS_DAEMON && !options->output_path)
		return error_advise(error_new("-D needs a file to write to"),
				    "add -o FILE, or use -L to keep the output in memory");
	if (options->command && targets_first_pid(&options->targets))
		return error_advise(error_new("-c and -x both name a target"), "give one of them");
	if (options->file_size && !options->output_path)
		return error_advise(error_new("-S needs a file to write to"), "add -o FILE");
	for (char **setting = options->settings; *setting; setting++)
		if (!strchr(*setting, '='))
			return error_advise(error_new("'%s' sets no global", *setting),
					    "after the module, write NAME=VALUE");
	if (options->profile.interval && (options->hosts.count > 1 || options->prefixes_hosts))
		return error_advise(error_new("--profile-every is for one host, without a prefix"),
				    "run stap once for each host, and add up the saved profiles");
	return profile_settings_check(&options->profile);
}

struct error *run_options_parse(struct run_options *options, int argc, char **argv)
{
	int option;

	*options = (struct run_options){ .timeout_seconds = -1, .stream_fd = -1, .armed_fd = -1 };
	while ((option = getopt_long(argc, argv, ":c:x:o:b:s:S:T:LDAdvwhV", long_options, NULL)) >=
	       0) {
		char letter[] = { '-', (char)optopt, '\0' };
		bool is_short = optopt > 0 && optopt <= UCHAR_MAX;
		struct error *error =
			take_option(options, option, is_short ? letter : argv[optind - 1]);

		if (error)
			return error;
	}
	if (!options->hosts.count && optind < argc)
		options->module_path = argv[optind++];
	options->settings = argv + optind;
	return check(options);
}
