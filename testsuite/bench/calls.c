// SPDX-License-Identifier: GPL-2.0-or-later
/* Times calls of two functions as the compiler makes them, with no nop for a breakpoint. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile long total;

/* The kernel must single-step its first instruction, a load. */
__attribute__((noipa)) long leaf(long number)
{
	return number + total;
}

__attribute__((noipa)) long helper(long number)
{
	return number + 1;
}

/* It starts with a push, which the kernel emulates. */
__attribute__((noipa)) long framed(long number)
{
	const long next = helper(number);

	total = next + number;
	return next;
}

static void time_calls(long (*function)(long), long count)
{
	struct timespec start, end;

	function(0);
	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long i = 0; i < count; i++)
		function(i);
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("elapsed %ld\n",
	       (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}

int main(int count, char **words)
{
	const long calls = count > 1 ? strtol(words[1], NULL, 10) : 1;

	time_calls(leaf, calls);
	time_calls(framed, calls);
	return 0;
}
