// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/util/command_line.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <wordexp.h>

#include "lib/util/cleanup.h"

/* Words that only a shell understands at the start of a command. */
static bool needs_shell(const char *word)
{
	static const char *const builtins[] = {
		"!",	".",	":",	  "cd",	 "command", "eval",
		"exec", "exit", "export", "set", "ulimit",  "umask"
	};

	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (!strcmp(word, builtins[i]))
			return true;
	return word[strcspn(word, "=/")] == '=';
}

static bool is_program(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
	return S_ISREG(status.st_mode) && !access(path, X_OK);
}

static char *find_program(const char *name)
{
	const char *path = getenv("PATH");

	if (strchr(name, '/'))
		return is_program(name) ? must_strdup(name) : NULL;
	for (const char *folder = path ? path : "/usr/bin:/bin";; folder++) {
		int length = (int)strcspn(folder, ":");
		AUTO_FREE char *candidate =
			length ? must_printf("%.*s/%s", length, folder, name) : must_strdup(name);

		if (is_program(candidate))
			return take_pointer(candidate);
		folder += length;
		if (!*folder)
			break;
	}
	errno = ENOENT;
	return NULL;
}

static struct error *set_words(struct command_line *command, const char *const *words, size_t count)
{
	command->program = find_program(words[0]);
	if (!command->program)
		return error_advise(
			error_from_errno("cannot run '%s'", words[0]),
			"give -c an executable file: its path, as in ./app, or a name in PATH");
	command->arguments = must_alloc((count + 1) * sizeof(char *));
	for (size_t i = 0; i < count; i++)
		command->arguments[i] = must_strdup(words[i]);
	return NULL;
}

struct error *command_line_parse(struct command_line *command, const char *text)
{
	const char *shell[] = { "/bin/sh", "-c", text };
	wordexp_t words = { 0 };
	struct error *error;
	bool expanded = !wordexp(text, &words, WRDE_NOCMD);

	command->uses_shell = !expanded || (words.we_wordc && needs_shell(words.we_wordv[0]));
	if (command->uses_shell)
		error = set_words(command, shell, COUNT_OF(shell));
	else if (words.we_wordc)
		error = set_words(command, (const char *const *)words.we_wordv, words.we_wordc);
	else
		error = error_advise(error_new("the -c command is empty"), "name a program to run");
	if (expanded)
		wordfree(&words);
	return error;
}

void command_line_free(struct command_line *command)
{
	for (char **argument = command->arguments; argument && *argument; argument++)
		free(*argument);
	free(command->arguments);
	free(command->program);
	*command = (struct command_line){ 0 };
}
