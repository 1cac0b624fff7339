// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

/* After this many signals, shutdown is taken to be stuck. The agent cleans up on its own. */
#define SIGNALS_TO_FORCE_EXIT 3
/* Signals this close together count as one: timeout(1) signals both stap and its group. */
#define DUPLICATE_MILLISECONDS 200

static volatile sig_atomic_t arrived, latest;
static atomic_bool should_switch;
static int event_fd = -1;

static bool is_echo(void)
{
	static long long counted_at;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);

	long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;

	if (arrived && milliseconds - counted_at < DUPLICATE_MILLISECONDS)
		return true;
	counted_at = milliseconds;
	return false;
}

static void on_switch_signal(int number UNUSED)
{
	int saved = errno;

	/* In this order, the descriptor is never left readable with the flag taken. */
	eventfd_write(event_fd, 1);
	should_switch = true;
	errno = saved;
}

static void on_signal(int number)
{
	static const char message[] =
		"ERROR: interrupted before the script had ended; the rest of its output is lost\n";
	int saved = errno;

	latest = number;
	if (!is_echo() && ++arrived >= SIGNALS_TO_FORCE_EXIT) {
		ssize_t written UNUSED = write(STDERR_FILENO, message, sizeof(message) - 1);

		_exit(1);
	}
	eventfd_write(event_fd, 1);
	errno = saved;
}

struct error *stop_signals_catch(int *wake_fd)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGQUIT, SIGALRM, SIGHUP };
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART }, hangup;
	sigset_t set;

	if (event_fd < 0)
		event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (event_fd < 0)
		return error_from_errno("cannot make an event descriptor");
	*wake_fd = event_fd;
	sigfillset(&action.sa_mask);
	sigemptyset(&set);
	sigaction(SIGHUP, NULL, &hangup);
	for (size_t i = 0; i < COUNT_OF(caught); i++) {
		/* Under nohup, SIGHUP stays ignored. */
		if (caught[i] == SIGHUP && hangup.sa_handler == SIG_IGN)
			continue;
		sigaction(caught[i], &action, NULL);
		sigaddset(&set, caught[i]);
	}
	action.sa_handler = on_switch_signal;
	sigaction(SIGUSR2, &action, NULL);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	/* A closed pipe, a file size limit and reading input in the background are plain errors. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGTTIN, SIG_IGN);
	return NULL;
}

bool stop_signal_arrived(void)
{
	return arrived;
}

int stop_signal_number(void)
{
	return latest;
}

bool switch_signal_take(void)
{
	eventfd_t count;

	if (!atomic_exchange(&should_switch, false))
		return false;
	eventfd_read(event_fd, &count);
	if (arrived)
		eventfd_write(event_fd, 1);
	return true;
}
