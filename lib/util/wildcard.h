/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shell patterns. */
#ifndef SPILE_UTIL_WILDCARD_H
#define SPILE_UTIL_WILDCARD_H

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

#define WILDCARD_CHARACTERS "*?[\\"

static inline bool has_wildcards(const char *pattern)
{
	return strpbrk(pattern, WILDCARD_CHARACTERS);
}

/* As fnmatch(), which first widens both strings, and so is left only the hard cases. */
static inline bool wildcard_matches(const char *pattern, const char *text)
{
	for (; *pattern != '*' && *pattern != '?' && *pattern != '[' && *pattern != '\\'; text++) {
		if (*pattern != *text)
			return false;
		if (!*pattern++)
			return true;
	}
	return strcmp(pattern, "*") == 0 || fnmatch(pattern, text, 0) == 0;
}

#endif
