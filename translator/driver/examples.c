// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/driver/examples.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/paths.h"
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

/* It is the comment on the second line, below the licence. */
static const char *question_of(const char *path)
{
	AUTO_BUFFER struct buffer text = { 0 };

	error_warn(file_read(path, &text));

	const char *line = strchrnul(buffer_text(&text), '\n');

	line += strspn(line, "\n/ ");
	return arena_strndup(line, strcspn(line, "\r\n"));
}

void examples_list(void)
{
	AUTO_FREE char *folder = path_of_data("examples");
	string_list names = names_in(folder);

	vector_each(name, &names)
		printf("%-*s %s\n", NAME_COLUMN, *name,
		       question_of(arena_printf("%s/%s" SUFFIX, folder, *name)));
	printf("\nRun one with 'stap --example NAME'. Each says how at its top, in %s.\n", folder);
}
