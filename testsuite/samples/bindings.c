// SPDX-License-Identifier: GPL-2.0-or-later
/* Names that mean different things in different places, and values that only callers know. */
#include <stddef.h>

#define OPAQUE __attribute__((noipa))

enum state {
	IDLE = 40,
	BUSY
};

extern int copied, only_copied;
int interposed = 44;
__thread int thread_interposed = 66;
static volatile long sink;
static volatile int twin = 1;

int library_sum(void);
int other_file(int number);

OPAQUE int show(enum state state, const wchar_t *wide)
{
	enum {
		SHADOWED = 7
	};

	sink = (long)wide;
	return (int)state + SHADOWED + twin + copied;
}

OPAQUE void mark(long number)
{
	sink = number;
}

OPAQUE int forget(int ticket)
{
	mark(ticket + 1);
	mark(0);
	return 0;
}

OPAQUE int relay(int passed)
{
	forget(passed * 2);
	return 1;
}

/* Optimised code may not keep the bounds. */
__attribute__((optimize("O0"))) long corner(int rows, int columns, short table[rows][columns])
{
	sink = columns;
	return table[rows - 1][columns - 1];
}

int main(void)
{
	short table[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };

	copied = 33;
	only_copied = 88;
	library_sum();
	show(BUSY, L"wide");
	other_file(1);
	forget(7);
	relay(21);
	forget((int)sink + twin);
	corner(2, 3, table);
	return 0;
}
