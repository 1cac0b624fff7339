// SPDX-License-Identifier: GPL-2.0-or-later
/* C++ types and names, for probes to read. */
#define OPAQUE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : : "g"(value) : "memory")

namespace zoo
{
enum class diet {
	plants = 3,
	meat
};

struct named {
	int tag = 1;
	const char *name = "rex";
};

struct counted {
	int count = 2;
};

class animal : public named, public virtual counted
{
      public:
	static int population;
	int legs = 4;
	int tag = 10;
	diet food = diet::meat;

	virtual ~animal()
	{
	}

	OPAQUE int walk(int steps);
};

int animal::population = 12;

int animal::walk(int steps)
{
	KEEP(this);
	return steps * legs;
}

/* Its destructor makes it travel by address, however it is declared. */
struct guard {
	long token;

	OPAQUE ~guard()
	{
		KEEP(token);
	}
};

template <typename type> struct box {
	type content;
};

OPAQUE int feed(const animal &eater, int &portions, guard held, box<short> gift)
{
	KEEP(&eater);
	KEEP(&portions);
	KEEP(&held);
	return gift.content;
}
} // namespace zoo

int main()
{
	zoo::animal dog;
	int portions = 6;
	volatile int steps = 5;

	KEEP(dog.walk(steps));
	KEEP(zoo::feed(dog, portions, zoo::guard{ 99 }, { static_cast<short>(-steps) }));
	return 0;
}
