// SPDX-License-Identifier: GPL-2.0-or-later
/* A second file, with a static variable that shares its name with one of the first. */
#include <sys/sdt.h>

static volatile int tally = 22;
int calls_other;

__attribute__((noinline)) long probed_other(int seed)
{
	long doubled = 2L * seed;

	calls_other++;
	STAP_PROBE1(matrix, there, tally);
	return doubled + tally;
}
