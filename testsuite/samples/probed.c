// SPDX-License-Identifier: GPL-2.0-or-later
/* Does a known amount of each thing that a process probe can see. argv[1] chooses what. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#define KEPT __attribute__((noipa))

int library_twice(int number);

volatile unsigned short sample_step__done_semaphore __attribute__((section(".probes")));
static volatile int sink;
static jmp_buf escape;

KEPT int add(int left, int right)
{
	return left + right;
}

static inline __attribute__((always_inline)) void note(int value)
{
	sink = value;
}

KEPT int first_caller(int number)
{
	note(number);
	return add(number, 1) * 2;
}

KEPT int second_caller(int number)
{
	note(number);
	return add(number, 2) * 2;
}

KEPT int count_down(volatile int number) /* or the loop might be unrolled */
{
	int rounds = 0;

again:
	sink = ++rounds;
	if (--number)
		goto again;
	return rounds; /* the last statement */
}

KEPT int descend(int depth, int jump_to)
{
	if (depth == jump_to && setjmp(escape))
		return -depth;
	if (!depth && jump_to)
		longjmp(escape, 1);
	sink = depth ? descend(depth - 1, jump_to) : 0;
	return depth;
}

KEPT void announce(int who)
{
	sink = who;
}

static void *run_thread(void *unused)
{
	announce(2);
	return unused;
}

/* A thread, a child, and a grandchild that outlives its parent. */
static void multiply(void)
{
	pthread_t thread;
	int gone[2], done[2];
	char byte;

	announce(1);
	if (pthread_create(&thread, NULL, run_thread, NULL) || pthread_join(thread, NULL) ||
	    pipe(gone) || pipe(done))
		exit(1);
	if (!fork()) {
		announce(3);
		if (!fork() && !close(gone[1]) && !read(gone[0], &byte, 1))
			announce(4);
		_exit(0);
	}
	wait(NULL);
	if (close(gone[1]) || close(done[1]) || read(done[0], &byte, 1))
		exit(1);
}

static void call_each(void)
{
	first_caller(10);
	second_caller(20);
	count_down(3);

	int twice = library_twice(21);

	if (sample_step__done_semaphore)
		STAP_PROBE2(sample, step__done, -7, twice);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	if (strcmp(mode, "family") == 0) {
		multiply();
	} else if (strcmp(mode, "recurse") == 0) {
		descend(2, 0);
		descend(4, 3);
	} else if (strcmp(mode, "deep") == 0) {
		descend(99, 0);
	} else if (strcmp(mode, "serve") == 0) {
		for (int byte; (byte = getchar()) != EOF;)
			announce(byte);
	} else {
		call_each();
	}
	return 0;
}
