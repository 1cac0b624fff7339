// SPDX-License-Identifier: GPL-2.0-or-later
/* hammer THREADS HITS [getppid]: each thread calls hit(), or getppid(), HITS times. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_THREADS 64

static long hits;
static int calls_kernel;

__attribute__((noinline)) void hit(long number)
{
	__asm__ volatile("nop" : : "r"(number));
}

static void *hammer(void *unused)
{
	for (long i = 0; i < hits; i++)
		if (calls_kernel)
			getppid();
		else
			hit(i);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t threads[MAX_THREADS];
	long count = argc >= 3 ? strtol(argv[1], NULL, 10) : 0;

	if (count < 1 || count > MAX_THREADS)
		return 2;
	calls_kernel = argc > 3;
	hits = strtol(argv[2], NULL, 10);
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, hammer, NULL))
			return 1;
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
