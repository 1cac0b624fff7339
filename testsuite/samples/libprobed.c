// SPDX-License-Identifier: GPL-2.0-or-later
/* The library of probed.c. */

int library_twice(int number)
{
	return number * 2;
}
