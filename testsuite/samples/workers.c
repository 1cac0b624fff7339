// SPDX-License-Identifier: GPL-2.0-or-later
/* Spends its time in the C library, in two threads and in a signal handler. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long rounds;

static int compare(const void *left, const void *right)
{
	return strcmp(left, right);
}

static void work(void)
{
	char(*words)[40] = calloc(100, sizeof(*words));
	struct timespec now;

	for (int i = 0; i < 100; i++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		snprintf(words[i], sizeof(*words), "%g %ld", strtod("1.5e3", NULL) / (i + 1),
			 now.tv_nsec);
	}
	qsort(words, 100, sizeof(*words), compare);
	for (int i = 1; i < 100; i++)
		memmove(words[0], words[i], strlen(words[i]) * (i % 3 + 1) % sizeof(*words));
	free(words);
	getppid();
}

/* It interrupts only raise(), so it may call anything. */
static void on_signal(int number)
{
	(void)number;
	work();
}

static void *run(void *unused)
{
	for (long i = 0; i < rounds; i++) {
		work();
		raise(SIGUSR1);
	}
	return unused;
}

int main(int count, char **arguments)
{
	pthread_t thread;

	rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 1;
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	pthread_create(&thread, NULL, run, NULL);
	run(NULL);
	return pthread_join(thread, NULL);
}
