// SPDX-License-Identifier: GPL-2.0-or-later
/* Local functions, whose convention the optimiser may change, and names that scopes hide. */
#define SEPARATE __attribute__((noinline))

volatile int sink;
int level = 1;

namespace outer
{
int level = 2;

struct inner {
	static int level;
	static SEPARATE int in_class()
	{
		return level + sink;
	}
};

int inner::level = 3;

SEPARATE int in_namespace()
{
	return level + sink;
}
} // namespace outer

static SEPARATE void uses_both(int first, int second)
{
	sink = first - second;
}

static SEPARATE void uses_second(__attribute__((unused)) int first, int second)
{
	sink = second;
}

int main(int count, char **)
{
	uses_both(count + 10, count + 20);
	uses_second(count + 30, count + 40);
	return outer::in_namespace() + outer::inner::in_class() + level == 0;
}
