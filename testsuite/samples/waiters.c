// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Children that block in calls which a signal would cut short. Once they all sleep, it creates the
 * file "ready". When the file "go" appears it lets them finish, and each prints what it got.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

static char bytes[1 << 20];
static int data[2], event[2];
static sigset_t awaited;

static long in_write(void)
{
	return write(data[1], bytes, sizeof(bytes));
}

static long in_epoll_wait(void)
{
	struct epoll_event wanted = { .events = EPOLLIN };
	int set = epoll_create1(0);

	epoll_ctl(set, EPOLL_CTL_ADD, event[0], &wanted);
	return epoll_wait(set, &wanted, 1, -1);
}

static long in_sigtimedwait(void)
{
	return sigtimedwait(&awaited, NULL, &(struct timespec){ .tv_sec = 1000 }) == SIGUSR1;
}

static int is_asleep(pid_t child)
{
	char text[256];

	snprintf(text, sizeof(text), "/proc/%d/stat", child);

	FILE *file = fopen(text, "r");
	int asleep = fgets(text, sizeof(text), file) && strstr(text, ") S ");

	fclose(file);
	return asleep;
}

static pid_t start(const char *name, long (*call)(void))
{
	pid_t child = fork();

	if (!child) {
		dprintf(STDOUT_FILENO, "%s %ld\n", name, call());
		_exit(0);
	}
	while (!is_asleep(child))
		usleep(10000);
	return child;
}

int main(void)
{
	sigaddset(&awaited, SIGUSR1);
	if (sigprocmask(SIG_BLOCK, &awaited, NULL) || pipe(data) || pipe(event))
		return 1;
	start("write", in_write);
	close(data[1]);
	start("epoll_wait", in_epoll_wait);

	pid_t waiter = start("sigtimedwait", in_sigtimedwait);

	close(creat("ready", 0600));
	while (access("go", F_OK))
		usleep(50000);
	if (kill(waiter, SIGUSR1) || write(event[1], "", 1) != 1)
		return 1;
	while (read(data[0], bytes, sizeof(bytes)) > 0 || wait(NULL) > 0)
		;
	return 0;
}
