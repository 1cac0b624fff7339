/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Comparators that put names in the same order in every locale. */
#ifndef SPILE_UTIL_ORDER_H
#define SPILE_UTIL_ORDER_H

#include <fts.h>
#include <string.h>

/* For qsort(), over an array of strings. */
static inline int order_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* For fts_open(). */
static inline int order_files(const FTSENT **left, const FTSENT **right)
{
	return strcmp((*left)->fts_name, (*right)->fts_name);
}

#endif
