// SPDX-License-Identifier: GPL-2.0-or-later
/* Output is collected in a file in memory, so that a child never waits for its reader. */
#include "lib/util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"

#define DEFAULT_PATH "/usr/bin:/bin"
#define PAUSE_MILLISECONDS 5

static void reset_signals(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++) {
		struct sigaction action;

		if (sigaction(number, NULL, &action) == 0 &&
		    (action.sa_handler != SIG_IGN || number == SIGPIPE))
			signal(number, SIG_DFL);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static bool redirect_stdio(const int *stream, int output_fd)
{
	AUTO_CLOSE int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);

	return empty >= 0 && dup2(stream ? *stream : empty, STDIN_FILENO) >= 0 &&
	       dup2(stream ? *stream : output_fd, STDOUT_FILENO) >= 0 &&
	       dup2(output_fd, STDERR_FILENO) >= 0;
}

/*
 * PR_SET_PDEATHSIG does not reach grandchildren, such as the cc1 of a gcc. So the child leads a
 * process group and keeps the read end of a pipe, with SIGKILL as the group's signal for I/O. The
 * kernel sends it when the parent's end is closed, however the parent ends.
 */
static bool kill_group_on_hangup(int fd)
{
	return (getpgrp() == getpid() || !setpgid(0, 0)) && !fcntl(fd, F_SETSIG, SIGKILL) &&
	       !fcntl(fd, F_SETOWN, -getpid()) && !fcntl(fd, F_SETFL, O_ASYNC) &&
	       !fcntl(fd, F_SETFD, 0);
}

/* Runs in the child, and returns only on failure. */
static void exec_command(const struct command *command, int output_fd, int hangup_fd, pid_t parent)
{
	reset_signals();
	/* First, because a change of credentials would undo the next step. */
	if (command->prepare)
		command->prepare();
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
		return;
	if (command->is_detached && setsid() < 0)
		return;
	/* A child that may use the terminal must stay in the foreground group. */
	if (!command->shares_stdio && !command->stream && !kill_group_on_hangup(hangup_fd))
		return;
	if (output_fd >= 0 && !redirect_stdio(command->stream, output_fd))
		return;
	if (command->folder && chdir(command->folder) != 0)
		return;
	for (size_t i = 0; i < command->passed_fd_count; i++)
		fcntl(command->passed_fds[i], F_SETFD, 0);
	/* Given a name alone, putenv() removes the variable. */
	for (const char *const *change = command->environment; change && *change; change++)
		putenv((char *)*change);
	execvp(command->arguments[0], (char *const *)command->arguments);
}

struct error *process_start(struct process *process, const struct command *command)
{
	const char *name = command->arguments[0];
	AUTO_CLOSE int output_fd = command->shares_stdio ? -1 : memfd_create("output", MFD_CLOEXEC);
	pid_t parent = getpid();
	int hangup[2], report[2];
	int code = 0;

	if ((output_fd < 0 && !command->shares_stdio) || pipe2(hangup, O_CLOEXEC) != 0)
		return error_from_errno("cannot run '%s'", name);

	AUTO_CLOSE int child_end = hangup[0];
	AUTO_CLOSE int parent_end = hangup[1];

	if (pipe2(report, O_CLOEXEC) != 0)
		return error_from_errno("cannot run '%s'", name);

	pid_t pid = fork();

	if (pid == 0) {
		exec_command(command, output_fd, child_end, parent);
		code = errno;
		write_all(report[1], &code, sizeof(code));
		_exit(127);
	}
	if (pid < 0)
		code = errno;
	close(report[1]);
	if (pid > 0 && TEMP_FAILURE_RETRY(read(report[0], &code, sizeof(code))) > 0)
		TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	close(report[0]);
	if (code != 0) {
		errno = code;
		return error_from_errno("cannot run '%s'", name);
	}
	*process = (struct process){ .pid = pid,
				     .output_fd = take_fd(&output_fd),
				     .hangup_fd = take_fd(&parent_end) };
	return NULL;
}

bool process_has_ended(const struct process *process)
{
	siginfo_t child = { 0 };

	return waitid(P_PID, process->pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       child.si_pid != 0;
}

int process_wait(struct process *process, struct buffer *output)
{
	int status = W_EXITCODE(127, 0);

	if (process->pid == 0)
		return process->status;
	TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
	process->pid = 0;
	process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (output && process->output_fd >= 0 && lseek(process->output_fd, 0, SEEK_SET) == 0)
		read_to_end(process->output_fd, output);
	cleanup_close(&process->output_fd);
	cleanup_close(&process->hangup_fd);
	return process->status;
}

void process_kill(struct process *process, struct buffer *output)
{
	if (process->pid > 0)
		kill(process->pid, SIGKILL);
	process_wait(process, output);
}

void process_end_within(struct process *process, int milliseconds, struct buffer *output)
{
	for (int waited = 0; process->pid > 0 && waited < milliseconds;
	     waited += PAUSE_MILLISECONDS) {
		if (process_has_ended(process))
			break;
		usleep(PAUSE_MILLISECONDS * 1000);
	}
	process_kill(process, output);
}

struct error *process_run(const struct command *command, struct buffer *output)
{
	AUTO_BUFFER struct buffer unwanted = { 0 };
	struct buffer *printed = output ? output : &unwanted;
	struct process process = { 0 };
	struct error *error = process_start(&process, command);

	if (error || process_wait(&process, printed) == 0)
		return error;

	size_t length = printed->length;

	while (length > 0 && printed->bytes[length - 1] == '\n')
		length--;
	return error_new("'%s' failed with status %d%s%.*s", command->arguments[0], process.status,
			 length > 0 ? ":\n" : "", (int)length, buffer_text(printed));
}

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *process_find_program(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name) ? must_strdup(name) : NULL;

	const char *search = getenv("PATH");
	AUTO_FREE char *folders = must_strdup(search ? search : DEFAULT_PATH);
	char *rest = folders;

	for (const char *folder; (folder = strsep(&rest, ":"));) {
		AUTO_FREE char *path = must_printf("%s/%s", *folder ? folder : ".", name);

		if (is_program(path))
			return take_pointer(path);
	}
	return NULL;
}

void process_fill_standard_descriptors(void)
{
	int fd;

	while ((fd = open("/dev/null", O_RDONLY)) >= 0 && fd <= STDERR_FILENO)
		;
	cleanup_close(&fd);
}

int process_exit_status(int status)
{
	if (!fflush(stdout) && !ferror(stdout))
		return status;
	return error_report(error_from_errno("cannot write the output"));
}
