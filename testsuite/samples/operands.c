// SPDX-License-Identifier: GPL-2.0-or-later
/* Markers with each form of operand that compilers write. */
#define STAP_SDT_ARG_CONSTRAINT norm
#include <sys/sdt.h>

static volatile int numbers[4] = { 10, 11, 12, 13 };
static __thread volatile int thread_numbers[4] = { 20, 21, 22, 23 };
volatile short dollar$sign = -5;

int main(int argc, __attribute__((unused)) char **argv)
{
	volatile float ratio = 2.5F;
	volatile int local = 30;

	STAP_PROBE9(operands, all, numbers[2], numbers[argc], thread_numbers[3],
		    thread_numbers[argc], dollar$sign, local, argc, -7, ratio);
	STAP_PROBE1(operands, large, 100000);
	return 0;
}
