/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Errors as values. A fallible function returns NULL, or an error that its caller owns. */
#ifndef SPILE_UTIL_ERROR_H
#define SPILE_UTIL_ERROR_H

#include <stdbool.h>

#include "lib/util/memory.h"

struct error {
	char *message;
	char *remedy; /* what the user can do about it, or NULL */
	int code;     /* the errno behind it, or 0 */
};

struct error *error_new(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* Appends ": " and the text of the current errno. */
struct error *error_from_errno(const char *format, ...) PRINTF_LIKE(1, 2)
	__attribute__((returns_nonnull));
/* Sets the remedy and returns `error`, which may be NULL. */
struct error *error_advise(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_free(struct error *error);

/* Prints "ERROR: ..." or "WARNING: ..." to stderr and frees it. False if `error` is NULL. */
bool error_report(struct error *error);
bool error_warn(struct error *error);

#endif
