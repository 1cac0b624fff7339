// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/driver/examples.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/paths.h"
#include "lib/util/process.h"
#include "lib/util/text.h"
#include "translator/diagnostic.h"

#define SUFFIX ".stp"
#define NAME_COLUMN 18
#define ARGUMENT_HEADING "\nArgument: "

static const char *without_suffix(const char *file)
{
	const char *dot = strrchr(file, '.');

	return dot && !strcmp(dot, SUFFIX) ? arena_strndup(file, dot - file) : NULL;
}

static string_list names_in(const char *folder)
{
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort);
	string_list names = { 0 };

	for (int i = 0; i < count; i++) {
		const char *name = without_suffix(entries[i]->d_name);

		if (name)
			vector_push(&names, name);
		free(entries[i]);
	}
	return names;
}

struct error *example_find(const char *name, const char **path)
{
	AUTO_FREE char *folder = path_of_data("examples");
	const char *stem = without_suffix(name) ?: name;

	*path = arena_printf("%s/%s" SUFFIX, folder, stem);
	if (!access(*path, R_OK))
		return NULL;

	string_list names = names_in(folder);
	const char *nearest = nearest_name(stem, &names);
	struct error *error = error_new("there is no example '%s'", name);

	return nearest ? error_advise(error, "did you mean %s?", nearest)
		       : error_advise(error, "'stap --example' lists them");
}

static const char *text_of(const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };

	error_warn(file_read(path, &text));
	return arena_strdup(buffer_text(&text));
}

/* The comment below the licence, without its slashes. The first line is a question. */
static const char *usage_of(const char *path)
{
	const char *usage = "";

	for (const char *line = next_line(text_of(path)); starts_with(line, "//");
	     line = next_line(line)) {
		line += strlen(starts_with(line, "// ") ? "// " : "//");
		usage = arena_printf("%s%.*s\n", usage, (int)strcspn(line, "\r\n"), line);
	}
	return usage;
}

/* An option is a line such as "global top = 3 // how many stacks to print". */
static void print_options(const char *path, FILE *stream)
{
	const char *heading = "\nOptions:\n";

	for (const char *line = text_of(path); *line; line = next_line(line)) {
		char name[32], value[32], meaning[128];

		if (sscanf(arena_strndup(line, strcspn(line, "\r\n")),
			   "global %31[a-z_] = %31s // %127[^\n]", name, value, meaning) != 3)
			continue;
		fprintf(stream, "%s  -G %-*s %s\n", heading, NAME_COLUMN,
			arena_printf("%s=%s", name, value), meaning);
		heading = "";
	}
}

void example_print_usage(const char *path, FILE *stream)
{
	if (!path)
		return;
	fputs(usage_of(path), stream);
	print_options(path, stream);
}

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static struct error *stray_argument(const char *path, const char *argument)
{
	struct error *error = error_new("the example %s has no use for '%s'",
					without_suffix(basename(path)), argument);
	AUTO_FREE char *program = process_find_program(argument);

	if (is_number(argument) && strstr(text_of(path), "\nglobal interval = "))
		return error_advise(error,
				    "for an interval, write -G interval=%s; for a process, -x %s",
				    argument, argument);
	if (is_number(argument))
		return error_advise(error, "for a process, write -x %s; for a time limit, -T %s",
				    argument, argument);
	if (argument[identifier_length(argument)] == '=')
		return error_advise(error, "to set an option, write -G %s", argument);
	if (program || strchr(argument, '/'))
		return error_advise(error, "to run and trace it, write -c %s", argument);
	return error_advise(error, "add --help for its usage");
}

struct error *example_check_arguments(const char *path, const string_list *arguments)
{
	const char *line = strstr(usage_of(path), ARGUMENT_HEADING);
	const char *name = line ? line + strlen(ARGUMENT_HEADING) : NULL;
	const size_t most = name != NULL;

	if (name && !arguments->count && *name != '[')
		return error_advise(error_new("the example %s needs an argument: %.*s",
					      without_suffix(basename(path)),
					      (int)strcspn(name, "\n"), name),
				    "add --help for its usage");
	if (name && arguments->count && starts_with(name, "[HZ]") &&
	    !is_number(arguments->items[0]))
		return stray_argument(path, arguments->items[0]);
	return arguments->count > most ? stray_argument(path, arguments->items[most]) : NULL;
}

void examples_list(void)
{
	AUTO_FREE char *folder = path_of_data("examples");
	string_list names = names_in(folder);

	vector_each(name, &names) {
		const char *usage = usage_of(arena_printf("%s/%s" SUFFIX, folder, *name));

		printf("%-*s %.*s\n", NAME_COLUMN, *name, (int)strcspn(usage, "\n"), usage);
	}
	printf("\nRun one with 'stap --example NAME'. Add --help to see how. They are in %s.\n",
	       folder);
}
