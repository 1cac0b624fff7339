// SPDX-License-Identifier: GPL-2.0-or-later
/* The work folder, which is removed however stap ends, and progress messages. */
#include "translator/session.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/error.h"

#define MAX_FOLDER_DEPTH 16
#define REMOVAL_ATTEMPTS 3 /* a compiler may still be writing when a signal comes */

static const char *doomed_folder;
static pid_t owner;

/* Runs in a signal handler, so it makes only system calls. */
static bool remove_tree(int parent, const char *name, int depth)
{
	if (!unlinkat(parent, name, 0))
		return true;

	AUTO_CLOSE int folder =
		openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	_Alignas(struct dirent64) char entries[1024];
	ssize_t size;

	if (folder < 0 || depth > MAX_FOLDER_DEPTH)
		return false;
	while ((size = getdents64(folder, entries, sizeof(entries))) > 0) {
		for (ssize_t offset = 0; offset < size;) {
			const struct dirent64 *entry = (const void *)(entries + offset);

			if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
				remove_tree(folder, entry->d_name, depth + 1);
			offset += entry->d_reclen;
		}
	}
	return !unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_work_dir(void)
{
	for (int attempt = 0; getpid() == owner && attempt < REMOVAL_ATTEMPTS; attempt++)
		if (remove_tree(AT_FDCWD, doomed_folder, 0))
			return;
}

static void remove_and_die(int number)
{
	remove_work_dir();
	raise(number);
}

static void remove_at_end(const char *folder)
{
	static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	const struct sigaction removal = { .sa_handler = remove_and_die, .sa_flags = SA_RESETHAND };

	doomed_folder = folder;
	owner = getpid();
	atexit(remove_work_dir);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
		struct sigaction current;

		if (!sigaction(fatal_signals[i], NULL, &current) && current.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &removal, NULL);
	}
}

const char *session_work_dir(struct session *session)
{
	if (session->work_dir)
		return session->work_dir;

	const char *parent = getenv("TMPDIR");

	if (!parent || !*parent)
		parent = "/tmp";

	AUTO_FREE char *absolute = realpath(parent, NULL);

	/* Under sudo, TMPDIR may be the caller's, who could swap the module before it is loaded. */
	if (absolute)
		parent = folder_is_protected(absolute) ? absolute : "/tmp";

	char *folder = arena_printf("%s/stapXXXXXX", parent);

	if (!mkdtemp(folder)) {
		error_report(error_advise(error_from_errno("cannot make a folder in '%s'", parent),
					  "set TMPDIR to a folder that you can write in"));
		return NULL;
	}
	if (!session->options.keep_work_dir)
		remove_at_end(folder);
	session->work_dir = folder;
	return folder;
}

void session_log(const struct session *session, enum pass pass, int level, const char *format, ...)
{
	va_list arguments;

	if (session->options.verbosity[pass] < level)
		return;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}
