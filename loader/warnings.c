// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/warnings.h"

#include <search.h>
#include <string.h>

#include "lib/util/memory.h"

/* This bounds memory. Past this many distinct warnings, new ones are no longer deduplicated. */
#define REMEMBERED 10000

static int compare_texts(const void *left, const void *right)
{
	return strcmp(left, right);
}

bool warning_is_new(const char *text)
{
	static void *seen;
	static size_t count;

	if (tfind(text, &seen, compare_texts))
		return false;
	if (count < REMEMBERED && tsearch(must_strdup(text), &seen, compare_texts))
		count++;
	return true;
}
