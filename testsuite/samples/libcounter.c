// SPDX-License-Identifier: GPL-2.0-or-later
/* A library with variables of its own. */
long library_total = 500;
__thread int library_depth = 3;

long library_add(long amount)
{
	library_depth++;
	return library_total += amount;
}
