// SPDX-License-Identifier: GPL-2.0-or-later
/* The work folder, which is removed however stap ends, and progress messages. */
#include "translator/session.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/util/cache.h"
#include "lib/util/cleanup.h"
#include "lib/util/error.h"

#define OPEN_FOLDERS 16
#define REMOVAL_ATTEMPTS 5 /* a compiler may still be writing when a signal comes */
#define REMOVAL_PAUSE_US 20000

static pid_t owner, cleanup_pid;
static int cleanup_request = -1;

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
			struct FTW *place UNUSED)
{
	return remove(path) && errno != ENOENT;
}

/* A process of its own removes the folder on request, or when stap is killed. */
static _Noreturn void run_cleanup_process(const char *folder, int request_fd)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	prctl(PR_SET_NAME, "spile-cleanup");
	setsid();
	dup2(request_fd, STDIN_FILENO);
	closefrom(STDOUT_FILENO);
	if (read(STDIN_FILENO, &byte, 1) < 0)
		_exit(1);
	for (int attempt = 0; attempt < REMOVAL_ATTEMPTS &&
			      nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) > 0;
	     attempt++)
		usleep(REMOVAL_PAUSE_US);
	_exit(0);
}

static void remove_work_dir(void)
{
	if (getpid() == owner && send(cleanup_request, "", 1, MSG_NOSIGNAL) == 1)
		TEMP_FAILURE_RETRY(waitpid(cleanup_pid, NULL, 0));
}

static void remove_and_die(int number)
{
	remove_work_dir();
	raise(number);
}

static bool remove_at_end(const char *folder)
{
	static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	const struct sigaction removal = { .sa_handler = remove_and_die, .sa_flags = SA_RESETHAND };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || (cleanup_pid = fork()) < 0)
		return false;
	if (cleanup_pid == 0)
		run_cleanup_process(folder, ends[0]);
	close(ends[0]);
	cleanup_request = ends[1];
	owner = getpid();
	atexit(remove_work_dir);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
		struct sigaction current;

		if (!sigaction(fatal_signals[i], NULL, &current) && current.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &removal, NULL);
	}
	return true;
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

	if (!absolute || !mkdtemp(folder)) {
		error_report(error_advise(error_from_errno("cannot make a folder in '%s'", parent),
					  "set TMPDIR to a folder that you can write in"));
		return NULL;
	}
	if (!session->options.keep_work_dir && !remove_at_end(folder)) {
		error_report(error_from_errno("cannot start a process"));
		rmdir(folder);
		return NULL;
	}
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
