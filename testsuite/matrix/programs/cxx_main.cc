// SPDX-License-Identifier: GPL-2.0-or-later
// The matrix's C++ program.
#include <stdio.h>

#define PROBED __attribute__((noinline))

static volatile int calls_area, calls_apply, calls_facts;
static volatile long sink;

namespace shapes
{
volatile int made = 3;

struct Named {
	int id;
};

struct Box : Named {
	int width, height;

	PROBED long probed_area(int border) const
	{
		long inner = (long)width * height;

		calls_area = calls_area + 1;
		sink = inner;
		return inner + border + id;
	}
};
} // namespace shapes

template <typename Number> PROBED Number larger(Number left, Number right)
{
	Number chosen = left > right ? left : right;

	sink = (long)chosen;
	return chosen;
}

PROBED long probed_apply(int offset, int count)
{
	long total = 0;
	auto shifted = [offset](int step) {
		int moved = step + offset;

		sink = moved;
		return moved;
	};

	calls_apply = calls_apply + 1;
	for (int i = 0; i < count; i++)
		total += shifted(i);
	return total;
}

PROBED long probed_facts(const shapes::Box &box)
{
	calls_facts = calls_facts + 1;
	sink = (long)&box;
	return box.probed_area(2) + shapes::made;
}

int main()
{
	shapes::Box box = { { 9 }, 4 + (int)sink, 5 };

	for (int round = 1; round <= 2; round++) {
		sink = box.probed_area(round);
		sink = larger<long>(sink, -round) + (long)larger<double>(0.5 * round, 0.75);
		sink = probed_apply((int)sink, round + 1);
	}
	printf("fact result %ld\n", probed_facts(box));
	printf("fact box 9 4\nfact made %d\n", shapes::made);
	printf("calls area %d\ncalls apply %d\ncalls facts %d\n", calls_area, calls_apply,
	       calls_facts);
	return 0;
}
