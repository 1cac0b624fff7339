// SPDX-License-Identifier: GPL-2.0-or-later
/* Every flag of SystemTap's stap: what it does here, or why it does nothing. */
#include "translator/driver/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "config.h"
#include "formats/protocol.h"

#define FIELD(member) .field = offsetof(struct options, member)
#define IDENTIFIER "[A-Za-z_][A-Za-z0-9_]*"
#define POSITIVE "0*[1-9][0-9]{0,8}"
#define HOST "[^-,/[:space:]][^,/[:space:]]*"
#define REMOTE_URL "direct://|(ssh://)?" HOST "|ssh://" HOST "/"
#define LONGEST_MODULE_NAME 55
#define HELP_COLUMN 29

const char *flag_spelling(const struct flag *flag)
{
	return flag->letter ? arena_printf("-%c", flag->letter) : arena_printf("--%s", flag->name);
}

static void *field_of(struct options *options, const struct flag *flag)
{
	return (char *)options + flag->field;
}

static struct error *turn_on(struct options *options, const struct flag *flag,
			     UNUSED const char *value)
{
	*(bool *)field_of(options, flag) = true;
	return NULL;
}

static struct error *store(struct options *options, const struct flag *flag, const char *value)
{
	*(const char **)field_of(options, flag) = value;
	return NULL;
}

static struct error *store_once(struct options *options, const struct flag *flag, const char *value)
{
	if (*(const char **)field_of(options, flag))
		return error_advise(error_new("%s is given twice", flag_spelling(flag)), "%s",
				    flag->advice);
	return store(options, flag, value);
}

static struct error *store_number(struct options *options, const struct flag *flag,
				  const char *value)
{
	*(int *)field_of(options, flag) = (int)strtol(value, NULL, 10);
	return NULL;
}

static struct error *append(struct options *options, const struct flag *flag, const char *value)
{
	vector_push((string_list *)field_of(options, flag), value);
	return NULL;
}

static struct error *pass_on(struct options *options, const struct flag *flag, const char *value)
{
	vector_push(&options->staprun_arguments, flag_spelling(flag));
	if (value)
		vector_push(&options->staprun_arguments, value);
	return NULL;
}

static struct error *size_buffer(struct options *options, const struct flag *flag,
				 const char *value)
{
	if (strtol(value, NULL, 10) > SP_BUFFER_MEGABYTES_MAX)
		return error_advise(error_new("'%s' is not valid for -s", value),
				    "give at most %d megabytes", SP_BUFFER_MEGABYTES_MAX);
	return pass_on(options, flag, value);
}

/* The flag's `field` is the resource. */
static struct error *limit_resource(struct options *options, const struct flag *flag,
				    const char *value)
{
	options->resource_limits[flag->field] = value;
	return NULL;
}

static struct error *make_profile(struct options *options, const struct flag *flag,
				  const char *value)
{
	options->makes_profile = true;
	return store_once(options, flag, value);
}

static struct error *set_interval(struct options *options, const struct flag *flag,
				  const char *value)
{
	return profile_set_interval(&options->profile, value) ?: pass_on(options, flag, value);
}

/* The flag's `field` is the kind of target. */
static struct error *add_target(struct options *options, const struct flag *flag, const char *value)
{
	return targets_add(&options->targets, flag->field, value) ?: pass_on(options, flag, value);
}

/* Other tracers name a process with -p. */
static struct error *set_last_pass(struct options *options, const struct flag *flag,
				   const char *value)
{
	if (strlen(value) == 1 && strchr("12345", *value))
		return store_number(options, flag, value);
	return error_advise(error_new("'%s' is not valid for -p", value),
			    "the passes are 1 to 5; to trace a running process, use -x PID%s",
			    strtol(value, NULL, 10) > 0 ? arena_printf(", as in -x %s", value)
							: "");
}

static struct error *ignore(UNUSED struct options *options, UNUSED const struct flag *flag,
			    UNUSED const char *value)
{
	return NULL;
}

static struct error *unsupported(UNUSED struct options *options, const struct flag *flag,
				 UNUSED const char *value)
{
	struct error *error =
		error_new("SystemTap's %s is not supported by Spile", flag_spelling(flag));

	return error_advise(error, "%s", flag->advice ?: "leave it out");
}

static struct error *hide_warnings(struct options *options, const struct flag *flag,
				   const char *value)
{
	options->no_warnings = true;
	return pass_on(options, flag, value);
}

static struct error *name_output(struct options *options, const struct flag *flag,
				 const char *value)
{
	options->has_output_file = true;
	return pass_on(options, flag, value);
}

static struct error *sign(struct options *options, const struct flag *flag, const char *value)
{
	return store(options, flag, value ?: "");
}

static struct error *add_verbosity(struct options *options, UNUSED const struct flag *flag,
				   const char *value)
{
	const char *digits = value ?: "11111";

	for (size_t i = 0; digits[i]; i++)
		options->verbosity[PASS_PARSE + i] += digits[i] - '0';
	return NULL;
}

static struct error *name_module(struct options *options, UNUSED const struct flag *flag,
				 const char *value)
{
	size_t length = strcspn(value, ".");

	options->module_name = arena_strndup(value, MIN(length, LONGEST_MODULE_NAME));
	if (length > LONGEST_MODULE_NAME)
		error_warn(
			error_new("the module's name is truncated to '%s'", options->module_name));
	return NULL;
}

/* The flag's `field` is the kind of listing. */
static struct error *list(struct options *options, const struct flag *flag, const char *value)
{
	if (options->listing)
		return error_new("only one of -l, -L and the --dump flags can be given");
	options->listing = flag->field;
	options->listed_point = value;
	return NULL;
}

#define PROFILE(format) make_profile, FIELD(profile.paths[format]), ".+", "give it one file name"
#define NO_SERVER "build with -r RELEASE -p4 -m NAME, copy NAME.ko and run it with staprun"
#define WHEN "never|always|auto"
#define ONLY_KERNEL "the kernel runtime is the only one"
#define ONLY_ROOT "loading a module needs root; --vm needs no privilege"
#define LIMIT(resource) limit_resource, resource, "[0-9]{1,18}", "give a whole number"

const struct flag flags[] = {
	{ 'e', NULL, "SCRIPT", "run this script", store_once, FIELD(script_text),
	  .advice = "add more scripts with -E" },
	{ 'E', NULL, "SCRIPT", "run this script as well", append, FIELD(extra_scripts) },
	{ 0, "example", NULL, "FILE is an installed example; alone, list them", turn_on,
	  FIELD(is_example) },
	{ 'I', NULL, "DIR", "look for tapsets here too", append, FIELD(include_dirs) },
	{ 'c', NULL, "COMMAND", "run it, trace it and end with it", store, FIELD(command),
	  ".*[^[:space:]].*", "give a command, such as -c './app --fast'" },
	{ 'x', NULL, "PID[,PID]", "set target() and trace these processes", add_target,
	  .field = SP_TARGET_PID },
	{ 0, "comm", "NAME", "or those of this name, now and later", add_target,
	  .field = SP_TARGET_COMM },
	{ 0, "cgroup", "PATH", "or those in this cgroup or below it", add_target,
	  .field = SP_TARGET_CGROUP },
	{ 0, "container", "ID", "or those in this container", add_target,
	  .field = SP_TARGET_CONTAINER },
	{ 'T', NULL, "SECONDS", "end after this time", pass_on, .pattern = POSITIVE,
	  .advice = "give a whole number of seconds" },
	{ 'G', NULL, "NAME=VALUE", "set a global", append, FIELD(global_settings), IDENTIFIER "=.*",
	  "write -G NAME=VALUE" },
	{ 'o', NULL, "FILE", "write the output here", name_output, .pattern = ".+",
	  .advice = "give a file name" },
	{ 0, "json", NULL, "write each record as a line of JSON", turn_on, FIELD(json) },
	{ 'S', NULL, "MB[,COUNT]", "rotate the -o file at this size", pass_on,
	  .pattern = POSITIVE "(," POSITIVE ")?", .advice = "write -S 100 or -S 100,5" },
	{ 's', NULL, "MB", "size of the output buffer", size_buffer, .pattern = POSITIVE,
	  .advice = "give a number of megabytes" },
	{ 0, "vm", NULL, "run in a throwaway QEMU guest", turn_on, FIELD(vm) },
	{ 0, "remote", "URL", "run on ssh://[USER@]HOST; may be repeated", append, FIELD(remotes),
	  REMOTE_URL,
	  "write ssh://[USER@]HOST[:PORT], [USER@]HOST, or direct:// for this machine" },
	{ 0, "remote-prefix", NULL, "start each line with its host's index", .apply = pass_on },
	{ 'F', NULL, NULL, "leave it running, as a flight recorder", turn_on, FIELD(detaches) },
	{ 'd', NULL, "OBJECT", "embed its symbols and unwind tables", append, FIELD(unwind_objects),
	  ".+", "give a program, a library, a module or 'kernel'" },
	{ 0, "ldd", NULL, "and those of the libraries that they link", turn_on, FIELD(ldd) },
	{ 0, "all-modules", NULL, "accepted; kernel frames are always named", .apply = ignore },
	{ 0, "no-on-demand", NULL, "load no tables while running", .apply = pass_on },
	{ 0, "no-script-frames", NULL, "leave Python's and other interpreters' frames out",
	  .apply = pass_on },
	{ 0, "no-demangle", NULL, "leave C++ and Rust names mangled", .apply = pass_on },
	{ 0, "flamegraph", "FILE", "write the array of stacks as an SVG flame graph",
	  PROFILE(PROFILE_FLAME_GRAPH) },
	{ 0, "folded", "FILE", "or as folded stacks", PROFILE(PROFILE_FOLDED) },
	{ 0, "pprof", "FILE", "or as a pprof profile", PROFILE(PROFILE_PPROF) },
	{ 0, "save-profile", "FILE", "or for --merge-profiles", PROFILE(PROFILE_SAVED) },
	{ 0, "profile-array", "NAME", "say which array that is", store, FIELD(profile_array) },
	{ 0, "profile-every", "SECONDS[,N]", "write it this often, and keep the last N",
	  .apply = set_interval },
	{ 0, "title", "TEXT", "its heading", store, FIELD(profile.title) },
	{ 0, "inverted", NULL, "start the flame graph from the leaves", turn_on,
	  FIELD(profile.is_inverted) },
	{ 0, "merge-profiles", NULL, "run nothing; add up the saved profile FILEs", turn_on,
	  FIELD(merges_profiles) },
	{ 0, "diff-profiles", NULL, "run nothing; compare two saved profile FILEs", turn_on,
	  FIELD(compares_profiles) },
	{ 0, "normalize", NULL, "and scale the first to the second's total", turn_on,
	  FIELD(normalizes_profiles) },
	{ 'p', NULL, "PASS", "stop after 1 parse, 2 analyze, 3 translate, 4 compile", set_last_pass,
	  FIELD(last_pass) },
	{ 'r', NULL, "RELEASE", "build for this kernel, or this /build/tree", store, FIELD(release),
	  "/.*|[A-Za-z0-9][A-Za-z0-9_.+~-]*", "give a name from /lib/modules, or a full path" },
	{ 'a', NULL, "ARCH", "build for this architecture", store, FIELD(architecture) },
	{ 0, "sysroot", "DIR", "look for the target's files here first", store, FIELD(sysroot),
	  ".+", "give a folder" },
	{ 'm', NULL, "NAME", "name the module, and keep NAME.ko", name_module,
	  .pattern = "[A-Za-z0-9_]+(\\.ko)?", .advice = "use only letters, digits and '_'" },
	{ 'D', NULL, "NAME[=VALUE]", "set a limit, or a macro for embedded C", append,
	  FIELD(defines), IDENTIFIER "(=-?[A-Za-z0-9_]+)?",
	  "write -D NAME or -D NAME=VALUE, where VALUE is a number or a name" },
	{ 'B', NULL, "NAME=VALUE", "set a variable for the kernel's make", append,
	  FIELD(make_variables), IDENTIFIER "=[A-Za-z0-9_.,=+/ -]*", "write -B NAME=VALUE" },
	{ 'g', NULL, NULL, "guru mode: allow embedded C and writes to the target", turn_on,
	  FIELD(guru) },
	{ 'u', NULL, NULL, "keep unused code", turn_on, FIELD(unoptimized) },
	{ 'w', NULL, NULL, "hide warnings", .apply = hide_warnings },
	{ 'W', NULL, NULL, "treat warnings as errors", turn_on, FIELD(warnings_fatal) },
	{ 't', NULL, NULL, "report each probe's hits and time", turn_on, FIELD(timing) },
	{ 'k', NULL, NULL, "keep the temporary folder", turn_on, FIELD(keep_work_dir) },
	{ 'v', "verbose", NULL, "say more; may be repeated", .apply = add_verbosity },
	{ 0, "vp", "DIGITS", "say more in some passes, such as 00100", add_verbosity,
	  .pattern = "[0-9]{1,5}", .advice = "give one digit for each of up to five passes" },
	{ 0, "skip-badvars", NULL, "read unavailable $variables as 0", turn_on,
	  FIELD(skip_bad_variables) },
	{ 0, "suppress-handler-errors", NULL, "carry on after run-time errors", turn_on,
	  FIELD(suppress_handler_errors) },
	{ 0, "suppress-time-limits", NULL, "lift MAXACTION and the overload check; needs -g",
	  turn_on, FIELD(suppress_time_limits) },
	{ 0, "no-global-var-display", NULL, "do not print unread globals at the end", turn_on,
	  FIELD(no_global_display) },
	{ 0, "compatible", "VERSION", "what systemtap_v answers", store, FIELD(compatible),
	  "[0-9]+(\\.[0-9]+)*", "give a version of SystemTap, such as 4.8" },
	{ 0, "disable-cache", NULL, "neither read nor write the cache", turn_on,
	  FIELD(disable_cache) },
	{ 0, "rlimit-as", "BYTES", "limit the address space while building", LIMIT(RLIMIT_AS) },
	{ 0, "rlimit-cpu", "SECONDS", "and the CPU time", LIMIT(RLIMIT_CPU) },
	{ 0, "rlimit-fsize", "BYTES", "and the size of files", LIMIT(RLIMIT_FSIZE) },
	{ 0, "rlimit-nproc", "COUNT", "and the number of processes", LIMIT(RLIMIT_NPROC) },
	{ 0, "rlimit-stack", "BYTES", "and the compiler's stack", LIMIT(RLIMIT_STACK) },
	{ 'l', NULL, "POINT", "list the probe points that match", list, .field = LIST_POINTS },
	{ 'L', NULL, "POINT", "list them with their variables", list,
	  .field = LIST_POINTS_VARIABLES },
	{ 0, "dump-functions", NULL, "list the tapset's functions", list, .field = LIST_FUNCTIONS },
	{ 0, "dump-probe-aliases", NULL, "list the tapset's aliases", list, .field = LIST_ALIASES },
	{ 0, "dump-probe-types", NULL, "list the forms of probe points", list,
	  .field = LIST_PROBE_TYPES },
	{ 0, "sign-module", "[KEY[,CERT]]", "sign the module, by default with DKMS's key", sign,
	  FIELD(signing_key) },
	{ 0, "doctor", NULL, "check this machine, and say how to fix it", turn_on,
	  FIELD(wants_doctor) },
	{ 'h', "help", NULL, "show this help", turn_on, FIELD(wants_help) },
	{ 'V', "version", NULL, "show the version", turn_on, FIELD(wants_version) },

	/* These ask for what Spile does anyway, or for what makes no difference to a script. */
	{ 0, "poison-cache", .apply = turn_on, FIELD(disable_cache) },
	{ 'P', .apply = ignore },
	{ 'q', .apply = ignore },
	{ 0, "prologue-searching", "[WHEN]", .apply = ignore },
	{ 0, "color", "[WHEN]", .apply = ignore, .pattern = WHEN, .advice = "give one of " WHEN },
	{ 0, "colour", "[WHEN]", .apply = ignore, .pattern = WHEN, .advice = "give one of " WHEN },
	{ 0, "check-version", .apply = ignore },
	{ 0, "save-uprobes", .apply = ignore },
	{ 0, "runtime", "MODE", .apply = ignore, .pattern = "kernel", .advice = ONLY_KERNEL },
	{ 0, "privilege", "LEVEL", .apply = ignore, .pattern = "stapdev",
	  .advice = "stapusr and stapsys are not supported; " ONLY_ROOT },

	{ 'b', .apply = unsupported,
	  .advice = "all output arrives in one order; raise -s for more" },
	{ 'i', "interactive", .apply = unsupported },
	{ 'R', NULL, "DIR", .apply = unsupported },
	{ 0, "bpf", .apply = unsupported, .advice = ONLY_KERNEL },
	{ 0, "dyninst", .apply = unsupported, .advice = ONLY_KERNEL },
	{ 0, "unprivileged", .apply = unsupported, .advice = ONLY_ROOT },
	{ 0, "clean-cache", .apply = unsupported, .advice = "remove ~/.cache/spile" },
	{ 0, "download-debuginfo", "[HOW]", .apply = unsupported, .advice = "set DEBUGINFOD_URLS" },
	{ 0, "language-server", .apply = unsupported },
	{ 0, "modinfo", "NAME=VALUE", .apply = unsupported },
	{ 0, "monitor", "[SECONDS]", .apply = unsupported },
	{ 0, "sysenv", "NAME=VALUE", .apply = unsupported },
	{ 0, "target-namespaces", "PID", .apply = unsupported },
	{ 0, "tmpdir", "DIR", .apply = unsupported, .advice = "set TMPDIR" },
	{ 0, "list-servers", "[WHICH]", .apply = unsupported, .advice = NO_SERVER },
	{ 0, "trust-servers", "[HOW]", .apply = unsupported, .advice = NO_SERVER },
	{ 0, "use-server", "[HOST]", .apply = unsupported, .advice = NO_SERVER },
	{ 0, "use-http-server", "[URL]", .apply = unsupported, .advice = NO_SERVER },
	{ 0, "use-server-on-error", "[WHETHER]", .apply = unsupported, .advice = NO_SERVER },
};

const size_t flag_count = COUNT_OF(flags);

void print_help(void)
{
	puts("Usage: stap [FLAG...] FILE [ARGUMENT...]       run a script; '-' is the standard input\n"
	     "       stap [FLAG...] -e SCRIPT [ARGUMENT...]  run a script from the command line\n"
	     "       stap [FLAG...] -l POINT                 list probe points\n");
	for (const struct flag *flag = flags; flag < flags + flag_count && flag->help; flag++)
		printf("  %-*s%s\n", HELP_COLUMN,
		       arena_printf("%s %s", flag_spelling(flag), flag->argument ?: ""),
		       flag->help);
	puts("\nSee 'man stap' for more.");
}

void print_version(void)
{
	/* Wrappers look for "version N.N" in the first line to learn which language they have. */
	puts("Systemtap translator/driver (version " SYSTEMTAP_VERSION
	     "/compatible, " PACKAGE_STRING ")\n" PACKAGE_NAME
	     " is an independent compiler for SystemTap's language.\n"
	     "This is free software, under version 2 or later of the GNU General Public License.");
}
