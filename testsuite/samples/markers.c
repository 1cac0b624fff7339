// SPDX-License-Identifier: GPL-2.0-or-later
/* Markers whose arguments lie wherever a compiler may put one. */
#include <stdint.h>

/* The header's own choice keeps most of the forms below out of position-independent code. */
#ifndef __clang__
#define STAP_SDT_ARG_CONSTRAINT g
#endif
#include <sys/sdt.h>

#define KEPT __attribute__((noinline))

static struct {
	short low, high;
} pair;
static int table[4];
static __thread int per_thread;
static volatile int64_t source = -0x100000002;

KEPT static void fill(int index)
{
	pair.high = (short)-index;
	table[index] = index * 11;
	per_thread = index * 100;
}

KEPT static void report(int index, const char *text)
{
	volatile int unmarked = 7;
	int64_t wide = source + index;
	unsigned char byte = (unsigned char)(index + 250);

	STAP_PROBE4(sample, stored, pair.high, table[index], per_thread, -5);
	STAP_PROBE4(sample, computed, wide, byte, text, index);
	source = unmarked;
}

int main(int argc, char **argv)
{
	fill(argc + 1);
	report(argc + 1, *argv ? "text" : "");
	return 0;
}
