// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A process that system() started may keep stdout and stderr open after the run. So a third pipe,
 * which it does not inherit, tells when the run has ended.
 */
#include "loader/child_session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "loader/launch.h"

#define PIPE_CAPACITY 65536

void close_descriptors_except(int one, int other)
{
	int last = MAX(MAX(one, other), STDERR_FILENO);

	for (int fd = STDERR_FILENO + 1; fd < last; fd++)
		if (fd != one && fd != other)
			close(fd);
	closefrom(last + 1);
}

_Noreturn static void run_in_child(struct run_options options, const int *pipes, pid_t parent)
{
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != parent ||
	    dup2(pipes[CHILD_SESSION_OUTPUT], STDOUT_FILENO) < 0 ||
	    dup2(pipes[CHILD_SESSION_MESSAGES], STDERR_FILENO) < 0)
		_exit(1);
	options.armed_fd = pipes[CHILD_SESSION_STATE];
	close_descriptors_except(options.armed_fd, options.stream_fd);
	exit(launch_module(&options));
}

struct error *child_session_start(struct child_session *child, const struct run_options *options)
{
	int write_ends[CHILD_SESSION_PIPES], ends[2], made = 0;
	pid_t parent = getpid(), pid = -1;

	*child = CHILD_SESSION_UNSTARTED;
	for (; made < CHILD_SESSION_PIPES && !pipe2(ends, O_CLOEXEC); made++) {
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
		child->pipes[made] = ends[0];
		write_ends[made] = ends[1];
	}
	if (made == CHILD_SESSION_PIPES && (pid = fork()) == 0)
		run_in_child(*options, write_ends, parent);

	struct error *error = pid < 0 ? error_from_errno("cannot start a process") : NULL;

	while (made)
		close(write_ends[--made]);
	child->pid = MAX(pid, 0);
	return error;
}

void child_session_poll_requests(const struct child_session *child, struct pollfd *requests)
{
	for (int i = 0; i < CHILD_SESSION_PIPES; i++)
		requests[i] = (struct pollfd){ child->pid ? child->pipes[i] : -1, POLLIN, 0 };
}

/* One read empties a pipe. */
static void read_text(struct child_session *child, enum child_session_pipe pipe)
{
	struct buffer *text = &child->text[pipe];
	ssize_t count =
		read(child->pipes[pipe], buffer_reserve(text, PIPE_CAPACITY), PIPE_CAPACITY);

	buffer_resize(text, text->length + MAX(count, 0));
	if (count == 0)
		cleanup_close(&child->pipes[pipe]);
}

static void reap(struct child_session *child)
{
	int status = W_EXITCODE(1, 0);

	TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
	child->pid = 0;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
	read_text(child, CHILD_SESSION_OUTPUT);
	read_text(child, CHILD_SESSION_MESSAGES);
	if (WIFSIGNALED(status))
		buffer_printf(&child->text[CHILD_SESSION_MESSAGES],
			      "ERROR: staprun was ended by a signal: %s\n",
			      strsignal(WTERMSIG(status)));
}

void child_session_read(struct child_session *child, const struct pollfd *requests)
{
	char byte;

	for (int pipe = 0; pipe < CHILD_SESSION_STATE; pipe++)
		if (requests[pipe].revents)
			read_text(child, pipe);
	if (!requests[CHILD_SESSION_STATE].revents)
		return;
	if (read(child->pipes[CHILD_SESSION_STATE], &byte, 1) == 1)
		child->is_armed = true;
	else
		reap(child);
}

void child_session_signal(const struct child_session *child, int number)
{
	if (child->pid)
		kill(child->pid, number);
}

void child_session_free(struct child_session *child)
{
	for (int pipe = 0; pipe < CHILD_SESSION_PIPES; pipe++)
		cleanup_close(&child->pipes[pipe]);
	buffer_free(&child->text[CHILD_SESSION_OUTPUT]);
	buffer_free(&child->text[CHILD_SESSION_MESSAGES]);
}
