// SPDX-License-Identifier: GPL-2.0-or-later
/* Passes values of every kind of C type, for probes to read. It is built in many ways. */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif

/* Keeps a value alive, and memory as it is, up to here. */
#define KEEP(value) __asm__ volatile("" : : "g"(value) : "memory")

enum colour {
	RED,
	GREEN = 5,
	BLUE = -2
};

struct point {
	int x, y;
};

struct mixed {
	int64_t count;
	double weight;
};

struct large {
	int64_t first, second, third;
};

struct item {
	int id;
	char name[8];
	const char *title;
	struct point corner;
	unsigned int low : 3;
	int middle : 7;
	uint64_t wide : 40;
	union {
		uint32_t word;
		uint8_t bytes[4];
	};
	short grid[2][3];
	enum colour colour;
	float ratio;
	bool ready;
	struct item *next;
};

typedef struct item *item_handle;

struct item last = { .id = 8, .name = "last" };
struct item first = { 7,
		      "first",
		      "a \"title\"",
		      { -3, 4 },
		      5,
		      -20,
		      0xabcdef0123,
		      { 0x01020304 },
		      { { 1, 2, 3 }, { 4, 5, -6 } },
		      BLUE,
		      0.5F,
		      true,
		      &last };
int primes[] = { 2, 3, 5, 7 };
static volatile int hidden = 41;
__thread int per_thread = 17;

OPAQUE int64_t integers(signed char tiny, unsigned short small, int plain, unsigned int natural,
			int64_t big, enum colour colour, unsigned char flag, int eighth)
{
	return tiny + small + plain + (int64_t)natural + big + colour + flag + eighth;
}

OPAQUE int visit(item_handle item, void *opaque, int *numbers)
{
	KEEP(opaque);
	KEEP(numbers);
	return -item->id;
}

OPAQUE double floats(double whole, float half, int after)
{
	return whole * half + after;
}

OPAQUE struct point by_value(struct point point, struct mixed mixed, struct large large, int tail)
{
	return (struct point){ point.y + (int)(mixed.weight * (double)mixed.count),
			       point.x + (int)large.third + tail };
}

OPAQUE struct large make_large(int seed)
{
	return (struct large){ seed, seed + 1, seed + 2 };
}

OPAQUE int factorial(int n)
{
	int rest = n > 1 ? factorial(n - 1) : 1;

	KEEP(rest);
	return n * rest;
}

OPAQUE void mark(int value)
{
	KEEP(value);
}

static inline __attribute__((always_inline)) int doubled(int input)
{
	mark(input);
	KEEP(input);
	return 2 * input;
}

OPAQUE int locals(int seed)
{
	static volatile int calls = 100;
	const int fixed = -12;
	int derived = seed * 3 + 1;
	struct point pair = { seed, 9 };
	char text[8] = "local";

	KEEP(text);
	{
		int inner = doubled(derived);

		mark(inner); /* before the call */
		KEEP(inner);
	}
	calls++;
	KEEP(seed);
	KEEP(derived);
	return derived + fixed + pair.x + pair.y;
}

OPAQUE int forgetful(int lost)
{
	mark(lost);
	mark(1); /* after its last use */
	return 0;
}

/* Its first statement is the head of a loop. */
OPAQUE void countdown(int left)
{
	do
		mark(left);
	while (--left);
}

OPAQUE int changed(int number, struct item *item)
{
	return number + item->id + item->middle + hidden;
}

int main(void)
{
	KEEP((int)integers(-5, 65535, -70000, 4000000000U, -5000000000LL, GREEN, 'y', -8));
	visit(&first, &last, primes);
	KEEP((int)floats(2.5, 0.25F, 3));
	KEEP(by_value((struct point){ -1, 2 }, (struct mixed){ 4, 1.5 },
		      (struct large){ 10, 20, 30 }, 6)
		     .x);
	KEEP((int)make_large(11).first);
	KEEP(factorial(3));
	KEEP(locals(4));
	KEEP(forgetful(getpid()));
	countdown(3);
	per_thread++;
	close(-1);
	KEEP(errno);
	KEEP(changed(1, &first));
	return 0;
}
