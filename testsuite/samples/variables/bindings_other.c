// SPDX-License-Identifier: GPL-2.0-or-later
/* Its own meanings for names that bindings.c has too. */
enum {
	IDLE = 90
};

static volatile int twin = 2;

int other_file(int number)
{
	return number + twin + IDLE;
}
