// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/arch/tsc.h"

#ifdef __x86_64__

#include <stdint.h>
#include <time.h>
#include <unistd.h>

#define TRIES 16
#define SPAN_MICROSECONDS 5000

struct reading {
	uint64_t ticks, nanoseconds;
};

/* Of several, the one that was least disturbed between the two clocks. */
static struct reading read_both_clocks(void)
{
	struct reading best = { 0 };
	uint64_t shortest = UINT64_MAX;

	for (int i = 0; i < TRIES; i++) {
		struct timespec now;
		uint64_t before = __builtin_ia32_rdtsc();

		clock_gettime(CLOCK_MONOTONIC, &now);

		uint64_t taken = __builtin_ia32_rdtsc() - before;

		if (taken < shortest) {
			shortest = taken;
			best.ticks = before + taken / 2;
			best.nanoseconds = now.tv_sec * 1000000000ULL + now.tv_nsec;
		}
	}
	return best;
}

long tsc_kilohertz(void)
{
	struct reading start = read_both_clocks();

	usleep(SPAN_MICROSECONDS);

	struct reading end = read_both_clocks();

	return (long)(1e6 * (double)(end.ticks - start.ticks) /
		      (double)(end.nanoseconds - start.nanoseconds));
}

#else

long tsc_kilohertz(void)
{
	return 0;
}

#endif
