// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/driver/examples.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/paths.h"
#include "lib/util/text.h"
#include "translator/diagnostic.h"

#define SUFFIX ".stp"
#define NAME_COLUMN 18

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

/* The comment below the licence, without its slashes. The first line is a question. */
static const char *usage_of(const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };
	const char *usage = "";

	error_warn(file_read(path, &text));
	for (const char *line = next_line(buffer_text(&text)); starts_with(line, "//");
	     line = next_line(line)) {
		line += strlen(starts_with(line, "// ") ? "// " : "//");
		usage = arena_printf("%s%.*s\n", usage, (int)strcspn(line, "\r\n"), line);
	}
	return usage;
}

void example_print_usage(const char *path, FILE *stream)
{
	fputs(path ? usage_of(path) : "", stream);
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
