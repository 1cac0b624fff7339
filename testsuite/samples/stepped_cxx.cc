// SPDX-License-Identifier: GPL-2.0-or-later
/* A template method, an overload and an exception, between two breakpoints. */
#include <vector>

namespace shapes
{
template <typename Number> struct Box {
	Number side;
	__attribute__((noinline)) Number area() const
	{
		if (side < 0)
			throw side;
		return side * side;
	}
};

__attribute__((noinline)) int measure(int side)
{
	std::vector<Box<int>> boxes(3, Box<int>{ side });

	return boxes[1].area();
}

__attribute__((noinline)) int measure(const char *text)
{
	try {
		return measure(*text - '5') + 1;
	} catch (int side) {
		return side;
	}
}
} // namespace shapes

int main(int count, char **)
{
	__asm__ volatile("int3" : "+r"(count) : : "memory");
	count = shapes::measure(count ? "7" : "6") + shapes::measure(count ? "4" : "3");
	__asm__ volatile("int3" : "+r"(count) : : "memory");
	return count != 4;
}
