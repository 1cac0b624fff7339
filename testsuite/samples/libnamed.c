// SPDX-License-Identifier: GPL-2.0-or-later
/* A static function, an inlined one and a library call, for tests of names and lines. */
#include <unistd.h>

int named_data[4] = { 1 };

static __attribute__((noinline)) int hidden_leaf(int value)
{
	return value + getpid();
}

static inline __attribute__((always_inline)) int inlined(int value)
{
	value += hidden_leaf(value);
	return value * hidden_leaf(value + 1);
}

int named_entry(int value)
{
	return inlined(value) + named_data[value & 3];
}
