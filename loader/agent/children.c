// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/agent/children.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

#include "lib/util/cleanup.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "loader/agent/stream.h"

#define RELAY_SIZE 65536
#define MAX_SHELLS 64 /* running at once; more wait their turn */
#define MAX_QUEUED_SHELLS 10000
#define COMMAND_GRACE_SECONDS 2 /* for the command to act on SIGTERM */

enum watched {
	WATCH_STREAM,
	WATCH_SIGNALS,
	WATCH_STDIN,
	WATCH_STDOUT,
	WATCH_STDERR,
	WATCHED,
};

/* The two ends of each relay pipe, indexed by standard descriptor. */
static int our_end[3] = { -1, -1, -1 }, their_end[3] = { -1, -1, -1 };
static int resume_fd = -1;
static pid_t command_pid;
static unsigned int running_shells;

/*
 * Requests from other threads to the one in children_watch(), which they wake with SIGCHLD.
 * queue_mutex protects the queue and its counts; the flags are atomic.
 */
static pthread_mutex_t queue_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct buffer queued_shells; /* NUL-terminated commands */
static size_t queued_count, dropped_count;
static atomic_bool input_requested, stopping, released;

static void wake_watcher(void)
{
	kill(getpid(), SIGCHLD);
}

struct error *children_relay(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		int ends[2];

		if (pipe2(ends, O_CLOEXEC))
			return error_from_errno("cannot make a pipe");
		our_end[fd] = ends[fd == STDIN_FILENO];
		their_end[fd] = ends[fd != STDIN_FILENO];
		fcntl(our_end[fd], F_SETFL, O_NONBLOCK);
	}
	return NULL;
}

static void prepare_child(void)
{
	sigset_t none;

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (their_end[fd] >= 0)
			dup2(their_end[fd], fd);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

struct error *children_start_stopped(const struct command_line *command, int control, pid_t *pid)
{
	int resume[2];
	char go;

	if (pipe2(resume, O_CLOEXEC) || (command_pid = fork()) < 0)
		return error_from_errno("cannot start '%s'", command->program);
	if (command_pid == 0) {
		close(control);
		close(resume[1]);
		/*
		 * A command whose streams are relayed gets SIGHUP when the connection ends, as on a
		 * terminal.
		 */
		if (their_end[STDOUT_FILENO] >= 0)
			prctl(PR_SET_PDEATHSIG, SIGHUP);
		prepare_child();
		if (read(resume[0], &go, 1) != 1)
			_exit(0);
		/* Unlike execv(), it hands a script without "#!" to the shell. */
		execvp(command->program, command->arguments);
		error_report(error_from_errno("cannot run '%s'", command->program));
		_exit(127);
	}
	close(resume[0]);
	resume_fd = resume[1];
	cleanup_close(&their_end[STDIN_FILENO]);
	*pid = command_pid;
	return NULL;
}

void children_release_command(void)
{
	released = resume_fd >= 0 && write_all(resume_fd, "", 1);
	wake_watcher();
}

void children_run_shell(const char *text)
{
	pthread_mutex_lock(&queue_mutex);
	if (queued_count < MAX_QUEUED_SHELLS) {
		put_entry(&queued_shells, "", text);
		queued_count++;
	} else {
		dropped_count++;
	}
	pthread_mutex_unlock(&queue_mutex);
	wake_watcher();
}

void children_give_input(const void *bytes, size_t size)
{
	/* No lock: the watcher does not use this descriptor while input_requested is set. */
	if (!size || !write_all(our_end[STDIN_FILENO], bytes, size))
		cleanup_close(&our_end[STDIN_FILENO]);
	input_requested = false;
	wake_watcher();
}

void children_stop_watching(void)
{
	stopping = true;
	wake_watcher();
}

static void start_shell(const char *text)
{
	pid_t pid = fork();

	if (pid == 0) {
		prepare_child();
		execl("/bin/sh", "sh", "-c", text, NULL);
		_exit(127);
	}
	if (pid < 0)
		stream_send_error(error_from_errno("cannot run '%s'", text));
	else
		running_shells++;
}

static void start_queued_shells(void)
{
	size_t offset = 0;

	pthread_mutex_lock(&queue_mutex);
	while (offset < queued_shells.length && running_shells < MAX_SHELLS) {
		start_shell(queued_shells.bytes + offset);
		queued_count--;
		while (queued_shells.bytes[offset++])
			;
	}
	buffer_remove(&queued_shells, 0, offset);
	pthread_mutex_unlock(&queue_mutex);
}

/* One read empties a pipe. */
static void relay_output(void)
{
	static char bytes[RELAY_SIZE];

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		ssize_t count = our_end[fd] < 0 ? 0 : read(our_end[fd], bytes, sizeof(bytes));

		if (count > 0)
			stream_send(fd == STDOUT_FILENO ? STREAM_STDOUT : STREAM_STDERR, bytes,
				    count);
	}
}

static void reap(void)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		relay_output();
		if (pid != command_pid) {
			running_shells--;
			continue;
		}
		command_pid = 0;
		if (!stopping)
			stream_send(STREAM_EXITED, &status, sizeof(status));
	}
}

static bool poll_once(int signals, int timeout)
{
	bool may_ask = released && !stopping && !input_requested;
	struct pollfd watched[WATCHED] = {
		[WATCH_STREAM] = { stream_hangup_fd(), POLLRDHUP, 0 },
		[WATCH_SIGNALS] = { signals, POLLIN, 0 },
		[WATCH_STDIN] = { may_ask ? our_end[STDIN_FILENO] : -1, POLLOUT, 0 },
		[WATCH_STDOUT] = { our_end[STDOUT_FILENO], POLLIN, 0 },
		[WATCH_STDERR] = { our_end[STDERR_FILENO], POLLIN, 0 },
	};
	struct signalfd_siginfo signal;

	if (poll(watched, WATCHED, timeout) < 0)
		return errno == EINTR;
	if (watched[WATCH_SIGNALS].revents && read(signals, &signal, sizeof(signal)) < 0)
		return false;
	if (watched[WATCH_STDIN].revents) {
		input_requested = true;
		if (!(watched[WATCH_STDIN].revents & POLLERR))
			stream_send(STREAM_WANTS_INPUT, NULL, 0);
	}
	relay_output();
	reap();
	start_queued_shells();
	return !watched[WATCH_STREAM].revents;
}

static void report_dropped_shells(void)
{
	AUTO_FREE char *text = must_printf(
		"WARNING: %zu commands of system() were dropped because %d were waiting to run\n"
		"  hint: call it less often\n",
		dropped_count, MAX_QUEUED_SHELLS);

	if (dropped_count)
		stream_send(STREAM_STDERR, text, strlen(text));
}

bool children_watch(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);

	AUTO_CLOSE int signals = signalfd(-1, &set, SFD_CLOEXEC);

	while (!stopping)
		if (signals < 0 || !poll_once(signals, -1))
			return false;

	/* The run is over: the command is asked to end, and system()'s commands are waited for. */
	time_t deadline = time(NULL) + COMMAND_GRACE_SECONDS;

	report_dropped_shells();
	if (command_pid)
		kill(command_pid, released ? SIGTERM : SIGKILL);
	start_queued_shells();
	while (running_shells || (command_pid && time(NULL) < deadline))
		if (!poll_once(signals, 100))
			return false;
	return true;
}
