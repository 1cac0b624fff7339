/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls leaf() once, through its own shared library and libc: main, app_sort, qsort, compare. */
#include "libapp.h"

static volatile int calls;

__attribute__((noipa)) int leaf(int difference)
{
	calls++;
	return difference;
}

static int compare(const void *left, const void *right)
{
	return leaf(*(const int *)left - *(const int *)right) > 0 ? 1 : -1;
}

int main(void)
{
	return app_sort(compare) != 1;
}
