// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls getppid by one route after another; with an argument, spins until it is killed. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "testsuite/samples/frames.h"

#ifdef __arm__
#define IN_ARM __attribute__((target("arm")))
#else
#define IN_ARM
#endif

static volatile int sink;

FRAME void leaf(void)
{
	getppid();
	NO_TAIL_CALL();
}

FRAME IN_ARM void in_arm(void)
{
	leaf();
	NO_TAIL_CALL();
}

static FRAME void sized_at_run_time(int size)
{
	volatile unsigned char locals[size];

	locals[0] = 0;
	in_arm();
	sink = locals[0];
}

/* It keeps a float across the call, in a frame that is too large for short forms. */
static FRAME double large(double factor)
{
	volatile char locals[70000];

	locals[0] = 0;
	sized_at_run_time(100 + sink);
	return factor * locals[0];
}

static FRAME void on_signal(UNUSED int number)
{
	leaf();
	NO_TAIL_CALL();
}

static FRAME void signalled(int flags)
{
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = flags }, NULL);
	raise(SIGUSR1);
	NO_TAIL_CALL();
}

static FRAME void *in_thread(void *argument)
{
	leaf();
	return argument;
}

/* The vDSO passes this clock on to the kernel. */
static FRAME void through_vdso(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	NO_TAIL_CALL();
}

static FRAME int frameless(int number)
{
	return number * 3 + sink;
}

static FRAME void turn(void)
{
	sink = frameless(sink) + frameless(1);
}

static FRAME void spin(void)
{
	for (;;)
		turn();
}

static void stop(UNUSED int number)
{
	_exit(0);
}

int main(int count, UNUSED char **words)
{
	pthread_t thread;
	char byte;

	if (count > 1) {
		signal(SIGTERM, stop);
		spin();
	}
	sink = (int)large(sink + 0.5);
	signalled(0);
	signalled(SA_SIGINFO);
	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
	through_vdso();
	return pread64(-1, &byte, 1, 0x123456789) != -1 ||
	       posix_fadvise64(-1, 1LL << 33, 7, 3) == 0;
}
