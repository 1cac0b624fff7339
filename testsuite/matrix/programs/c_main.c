// SPDX-License-Identifier: GPL-2.0-or-later
/* The matrix's C program. See ../README.md for what such a program must do. */
#include <stdio.h>
#include <sys/sdt.h>

#define PROBED __attribute__((noinline))

struct pair {
	int first;
	long second;
};

long probed_other(int seed);
extern int calls_other;

static volatile int calls_mix, calls_spin, calls_scale, calls_ticket, calls_narrow, calls_facts;
static volatile int tally = 11; /* c_other.c has one too */
static volatile long sink;
__thread int per_thread = 77;
short grid[3][4];

static inline int triple(int factor)
{
	int product = factor * 3;

	sink = product;
	return product;
}

PROBED long probed_mix(int count, unsigned long mask, struct pair pair)
{
	long total = pair.second;

	calls_mix++;
	for (int i = 0; i < count; i++) {
		unsigned long masked = mask >> i & 0xff;

		total += triple(i) + (long)masked - pair.first;
		sink = total;
	}
	return total;
}

/* With optimisation, its first instruction heads the loop. */
PROBED void probed_spin(volatile int *left)
{
	while (--*left > 0)
		;
	calls_spin++;
}

PROBED double probed_scale(float ratio, double base, int steps)
{
	double scaled = base * steps + ratio;
	float half = ratio / 2;

	calls_scale++;
	sink = steps;
	return scaled + (steps > 100 ? half : 0);
}

/* After the call, only the caller knows `ticket`. */
PROBED int probed_ticket(int ticket)
{
	long other = probed_other(ticket + 1);

	sink = other;
	calls_ticket++;
	return 0;
}

static PROBED int probed_narrow(short low, unsigned short high, int unused, long wide)
{
	int sum = low + high;

	(void)unused;
	calls_narrow++;
	if (__builtin_expect(wide == 12345, 0))
		puts("never");
	return sum + (int)wide;
}

PROBED long probed_facts(int seed)
{
	calls_facts++;
	STAP_PROBE2(matrix, here, tally, per_thread);
	return seed + sink % 2 + tally;
}

int main(void)
{
	volatile int left = 5;

	for (int round = 1; round <= 2; round++) {
		struct pair pair = { -round, 1000L * round };

		sink = probed_mix(round + 1, 0xf0f0UL * round, pair);
		sink = probed_narrow((short)-round, (unsigned short)(65000 + round), round, sink);
		sink = (long)probed_scale(1.5F * (float)round, -0.25, round);
	}
	probed_spin(&left);
	sink = probed_ticket(7);
	sink = probed_ticket(-9);
	per_thread += 2;
	tally++;
	grid[2][1] = (short)(left - 21);
	printf("fact result %ld\n", probed_facts(40));
	printf("fact tally %d\nfact marker %d %d\n", tally, tally, per_thread);
	printf("fact per_thread %d\nfact grid %d\nfact other_tally 22\n", per_thread,
	       grid[2][left + 1]);
	printf("calls mix %d\ncalls spin %d\ncalls scale %d\n", calls_mix, calls_spin, calls_scale);
	printf("calls ticket %d\ncalls narrow %d\n", calls_ticket, calls_narrow);
	printf("calls facts %d\ncalls other %d\n", calls_facts, calls_other);
	return 0;
}
