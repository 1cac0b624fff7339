// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Calls leaf() under a stack of 32 frames, and prints the nanoseconds that one call takes. Under
 * QEMU's instruction counting, those are instructions.
 */
#include <stdio.h>
#include <time.h>

#include "frames.h"

#define CALLS 2000
#define LEVELS 26 /* besides leaf, measure, main, libc's two and _start */

FRAME void leaf(void)
{
	/* The kernel emulates a nop under a breakpoint, which spares a second trap. */
	__asm__ volatile("nop");
}

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static FRAME void measure(void)
{
	long long start = 0;

	/* The first call loads tables and fills caches. */
	for (int i = 0; i <= CALLS; i++) {
		leaf();
		if (!i)
			start = now();
	}
	printf("%lld\n", (now() - start) / CALLS);
}

static FRAME void descend(int levels)
{
	if (levels > 1)
		descend(levels - 1);
	else
		measure();
	NO_TAIL_CALL();
}

int main(void)
{
	descend(LEVELS);
	return 0;
}
