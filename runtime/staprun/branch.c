// SPDX-License-Identifier: GPL-2.0-or-later
/* What system() left running may hold the text pipes open, so their end does not mark the run's. */
#include "runtime/staprun/branch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "runtime/staprun/launch.h"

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
	    dup2(pipes[BRANCH_OUTPUT], STDOUT_FILENO) < 0 ||
	    dup2(pipes[BRANCH_MESSAGES], STDERR_FILENO) < 0)
		_exit(1);
	options.armed_fd = pipes[BRANCH_LIFE];
	close_descriptors_except(options.armed_fd, options.stream_fd);
	exit(launch_module(&options));
}

struct error *branch_start(struct branch *branch, const struct run_options *options)
{
	int write_ends[BRANCH_PIPES], ends[2], made = 0;
	pid_t parent = getpid(), pid = -1;

	*branch = BRANCH_UNSTARTED;
	for (; made < BRANCH_PIPES && !pipe2(ends, O_CLOEXEC); made++) {
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
		branch->pipes[made] = ends[0];
		write_ends[made] = ends[1];
	}
	if (made == BRANCH_PIPES && (pid = fork()) == 0)
		run_in_child(*options, write_ends, parent);

	struct error *error = pid < 0 ? error_from_errno("cannot start a process") : NULL;

	while (made)
		close(write_ends[--made]);
	branch->pid = MAX(pid, 0);
	return error;
}

void branch_poll_requests(const struct branch *branch, struct pollfd *requests)
{
	for (int i = 0; i < BRANCH_PIPES; i++)
		requests[i] = (struct pollfd){ branch->pid ? branch->pipes[i] : -1, POLLIN, 0 };
}

/* One read empties a pipe. */
static void read_text(struct branch *branch, enum branch_pipe pipe)
{
	struct buffer *text = &branch->text[pipe];
	ssize_t count =
		read(branch->pipes[pipe], buffer_reserve(text, PIPE_CAPACITY), PIPE_CAPACITY);

	buffer_resize(text, text->length + MAX(count, 0));
	if (count == 0)
		cleanup_close(&branch->pipes[pipe]);
}

static void reap(struct branch *branch)
{
	int status = W_EXITCODE(1, 0);

	TEMP_FAILURE_RETRY(waitpid(branch->pid, &status, 0));
	branch->pid = 0;
	branch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
	read_text(branch, BRANCH_OUTPUT);
	read_text(branch, BRANCH_MESSAGES);
	if (WIFSIGNALED(status))
		buffer_printf(&branch->text[BRANCH_MESSAGES],
			      "ERROR: staprun was ended by a signal: %s\n",
			      strsignal(WTERMSIG(status)));
}

void branch_read(struct branch *branch, const struct pollfd *requests)
{
	char byte;

	for (int pipe = 0; pipe < BRANCH_LIFE; pipe++)
		if (requests[pipe].revents)
			read_text(branch, pipe);
	if (!requests[BRANCH_LIFE].revents)
		return;
	if (read(branch->pipes[BRANCH_LIFE], &byte, 1) == 1)
		branch->is_armed = true;
	else
		reap(branch);
}

void branch_signal(const struct branch *branch, int number)
{
	if (branch->pid)
		kill(branch->pid, number);
}

void branch_free(struct branch *branch)
{
	for (int pipe = 0; pipe < BRANCH_PIPES; pipe++)
		cleanup_close(&branch->pipes[pipe]);
	buffer_free(&branch->text[BRANCH_OUTPUT]);
	buffer_free(&branch->text[BRANCH_MESSAGES]);
}
