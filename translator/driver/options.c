// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the command line by the table in flags.c, and checks that the flags fit together. */
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include <libiberty/libiberty.h>

#include "lib/util/cleanup.h"
#include "translator/diagnostic.h"
#include "translator/driver/examples.h"
#include "translator/driver/flags.h"
#include "translator/syntax/parse.h"

#define FIRST_LONG_CODE (UCHAR_MAX + 1)
#define LONGEST_SHEBANG 256
#define SEE_HELP "run 'stap --help' for the flags"

static bool ends_shebang_of(const char *path, const char *words)
{
	char line[LONGEST_SHEBANG + 1] = "";
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	return pread(fd, line, LONGEST_SHEBANG, 0) > 0 && !strncmp(line, "#!", 2) &&
	       memmem(line, strcspn(line, "\n"), words, strlen(words));
}

static void append_words(string_list *words, const char *text)
{
	char **split = buildargv(text);

	for (char **word = split; *word; word++)
		if (**word)
			vector_push(words, arena_strdup(*word));
	freeargv(split);
}

/* The kernel hands over all the flags of a "#!" line as one argument, with any CR at its end. */
static string_list split_shebang(int count, char **arguments)
{
	string_list words = { 0 };

	for (int i = 0; i < count; i++) {
		if (i != 1 || count < 3 || !strpbrk(arguments[1], " \t\r") ||
		    !ends_shebang_of(arguments[2], arguments[1]))
			vector_push(&words, arguments[i]);
		else
			append_words(&words, arguments[1]);
	}
	return words;
}

static int code_of(const struct flag *flag)
{
	return flag->letter ?: FIRST_LONG_CODE + (int)(flag - flags);
}

static const struct flag *flag_by_code(int code)
{
	for (const struct flag *flag = flags; flag < flags + flag_count; flag++)
		if (code_of(flag) == code)
			return flag;
	return NULL;
}

static const struct option *getopt_tables(struct buffer *letters)
{
	struct option *names = arena_alloc((flag_count + 1) * sizeof(*names));
	struct option *name = names;

	buffer_putc(letters, ':');
	for (const struct flag *flag = flags; flag < flags + flag_count; flag++) {
		int takes = no_argument;

		if (flag->argument)
			takes = flag->argument[0] == '[' ? optional_argument : required_argument;
		if (flag->letter)
			buffer_printf(letters, "%c%s", flag->letter, takes ? ":" : "");
		if (flag->name)
			*name++ = (struct option){ flag->name, takes, NULL, code_of(flag) };
	}
	return names;
}

static bool matches(const char *pattern, const char *value)
{
	regex_t compiled;

	if (regcomp(&compiled, arena_printf("^(%s)$", pattern), REG_EXTENDED | REG_NOSUB))
		out_of_memory();

	bool is_match = !regexec(&compiled, value, 0, NULL, 0);

	regfree(&compiled);
	return is_match;
}

static struct error *misused_flag(int code, const char *word)
{
	const struct flag *flag = flag_by_code(optopt);
	string_list names = { 0 };

	if (flag && code == ':')
		return error_advise(error_new("%s needs a value", flag_spelling(flag)),
				    "write %s %s", flag_spelling(flag), flag->argument);
	if (flag)
		return error_new("%s takes no value", flag_spelling(flag));
	if (optopt)
		return error_advise(error_new("there is no flag -%c", optopt), SEE_HELP
				    "; put '--' before script arguments that start with '-'");
	for (flag = flags; flag < flags + flag_count; flag++)
		if (flag->name)
			vector_push(&names, arena_printf("--%s", flag->name));

	const char *nearest = nearest_name(arena_strndup(word, strcspn(word, "=")), &names);
	struct error *error = error_new("there is no flag %s", word);

	return nearest ? error_advise(error, "did you mean %s?", nearest)
		       : error_advise(error, SEE_HELP);
}

/* Leaves the other words, in order, in script_arguments. */
static struct error *read_flags(struct options *options, string_list words)
{
	AUTO_BUFFER struct buffer letters = { 0 };
	const struct option *names = getopt_tables(&letters);
	int code;

	vector_each(word, &words)
		vector_push(&options->words, *word);
	optind = 0;
	while ((code = getopt_long((int)words.count, (char **)words.items, letters.bytes, names,
				   NULL)) != -1) {
		const struct flag *flag = flag_by_code(code);

		if (!flag)
			return misused_flag(code, words.items[optind - 1]);
		if (flag->pattern && optarg && !matches(flag->pattern, optarg))
			return error_advise(
				error_new("'%s' is not valid for %s", optarg, flag_spelling(flag)),
				"%s", flag->advice);

		struct error *error = flag->apply(options, flag, flag->argument ? optarg : NULL);

		if (error)
			return error;
	}
	for (size_t i = optind; i < words.count; i++)
		vector_push(&options->script_arguments, words.items[i]);
	return NULL;
}

/* SystemTap's rc file holds flags that come before those of the command line. */
static struct error *read_default_flags(struct options *options)
{
	const char *folder =
		getenv("SYSTEMTAP_DIR") ?: arena_printf("%s/.systemtap", getenv("HOME") ?: "");
	const char *path = arena_printf("%s/rc", folder);
	string_list words = { 0 };
	struct source *file;
	struct error *error;

	if (access(path, R_OK))
		return NULL;
	error = source_read(path, &file);
	vector_push(&words, path);
	for (char *rest = error ? NULL : arena_strndup(file->text, file->length); rest;) {
		const char *line = strsep(&rest, "\r\n");

		if (line[strspn(line, " \t")] != '#')
			append_words(&words, line);
	}
	error = error ?: read_flags(options, words);
	if (!error && options->script_arguments.count)
		error = error_new("'%s' is not a flag", options->script_arguments.items[0]);
	return error ? error_advise(error, "change or remove it in %s", path) : NULL;
}

static struct error *find_script(struct options *options)
{
	string_list *arguments = &options->script_arguments;

	if (options->listing && options->script_text)
		return error_advise(error_new("-e cannot be given with -l, -L or a --dump flag"),
				    "add definitions to a listing with -E");
	if (options->listing || options->script_text || options->merges_profiles ||
	    options->compares_profiles || options->wants_doctor)
		return NULL;
	if (!arguments->count)
		return error_advise(error_new("no script was given"),
				    "name a file, or use -e 'SCRIPT'; " SEE_HELP);
	options->script_file = *arguments->items++;
	arguments->capacity = --arguments->count;
	return options->is_example ? example_find(options->script_file, &options->script_file)
				   : NULL;
}

static struct error *check_combination(const struct options *options)
{
	if (options->command && targets_first_pid(&options->targets))
		return error_advise(error_new("-c and -x cannot both be given"),
				    "-c starts the target and -x names one that is running");
	if (strtol(options->compatible, NULL, 10) > strtol(SYSTEMTAP_VERSION, NULL, 10))
		return error_advise(
			error_new("--compatible names the future version %s", options->compatible),
			"the newest language is that of SystemTap " SYSTEMTAP_VERSION);
	if (options->vm && options->remotes.count)
		return error_advise(error_new("--vm and --remote cannot both be given"),
				    "run stap once for the guest and once for the hosts");
	if (options->detaches && (options->vm || options->remotes.count))
		return error_advise(
			error_new(
				"-F is for this machine, as a guest or a connection ends with stap"),
			"build with -r RELEASE -p4 -m NAME, and run 'staprun -L NAME.ko' on the host");
	vector_each(word, &options->staprun_arguments)
		if (options->json && !strcmp(*word, "--remote-prefix"))
			return error_advise(
				error_new("--json and --remote-prefix cannot both be given"),
				"print remote_uri() in the script");
	if (options->no_warnings && options->warnings_fatal)
		return error_new("-w and -W cannot both be given");
	if (options->suppress_time_limits && !options->guru)
		return error_advise(error_new("--suppress-time-limits needs guru mode"),
				    "add -g; without the limits a script can hang the machine");
	if (options->normalizes_profiles && !options->compares_profiles)
		return error_advise(error_new("--normalize is for comparing profiles"),
				    "add --diff-profiles");
	return profile_settings_check(&options->profile);
}

/* False unless the flags only ask for something to be printed. */
static bool answer_question(const struct options *options)
{
	if (options->wants_help && !(options->is_example && options->script_arguments.count))
		print_help();
	else if (options->wants_version)
		print_version();
	else if (options->is_example && !options->script_arguments.count && !options->script_text)
		examples_list();
	else
		return false;
	return true;
}

enum options_outcome options_parse(struct options *options, int count, char **arguments)
{
	const char *release = getenv("SYSTEMTAP_RELEASE");

	*options = (struct options){ .last_pass = PASS_RUN,
				     .compatible = SYSTEMTAP_VERSION,
				     .release = release && *release ? release : NULL };
	if (error_report(read_default_flags(options)
				 ?: read_flags(options, split_shebang(count, arguments))))
		return OPTIONS_INVALID;
	if (answer_question(options))
		return OPTIONS_DONE;
	if (error_report(find_script(options) ?: check_combination(options)))
		return OPTIONS_INVALID;
	if (options->wants_help) {
		example_print_usage(options->script_file, stdout);
		return OPTIONS_DONE;
	}
	if (options->is_example && options->script_file &&
	    error_report(example_check_arguments(options->script_file, &options->script_arguments)))
		return OPTIONS_INVALID;
	if (options->listing && options->last_pass > PASS_ELABORATE)
		options->last_pass = PASS_ELABORATE;
	return OPTIONS_PROCEED;
}
