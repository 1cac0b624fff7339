// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions whose arguments, variables and returns are probed. Also built as its own library. */
#include <sys/sdt.h>
#include <unistd.h>

#include "testsuite/samples/frames.h"

#ifdef LIBRARY
__thread long library_local = 22;

long from_library(void)
{
	return library_local;
}
#else
struct pair {
	long first, second;
};

__thread long program_local = 11;
long from_library(void);

/* NOLINTNEXTLINE(readability-function-size): the ninth is the first on the stack. */
FRAME long many(long a, long b, long c, long d, long e, long f, long g, long h, long ninth)
{
	return a + b + c + d + e + f + g + h + ninth;
}

FRAME double mixed(struct pair pair, double ratio, int count)
{
	return (double)(pair.first + pair.second + count) * ratio;
}

struct triple {
	long first, second, third;
};

FRAME struct triple in_memory(long seed)
{
	return (struct triple){ seed, seed + 1, seed + 2 };
}

FRAME int inner(void)
{
	return getppid() > 0;
}

FRAME long outer(struct pair *pair)
{
	STAP_PROBE3(probed, mark, pair->second, -5, pair);
	return inner() + 40 + from_library() - 21;
}

int main(void)
{
	static struct pair pair = { 3, 4 };

	return many(1, 2, 3, 4, 5, 6, 7, 8, 9) != 45 || in_memory(6).third != 8 ||
	       mixed(pair, 0.5, 5) < 0 || outer(&pair) != 42;
}
#endif
