/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a frame of a shared library, and then libc's, between `app` and its callback. */
#include <stdlib.h>

#include "libapp.h"

int app_sort(int (*compare)(const void *, const void *))
{
	int numbers[] = { 2, 1 };

	qsort(numbers, 2, sizeof(numbers[0]), compare);
	return numbers[0];
}
