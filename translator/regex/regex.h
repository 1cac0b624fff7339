/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles POSIX extended regular expressions into programs for the runtime's matcher. */
#ifndef SPILE_REGEX_REGEX_H
#define SPILE_REGEX_REGEX_H

#include <spile/regex.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* The program lives in the arena. An error says what is wrong, and where in the pattern. */
struct error *regex_compile(const char *pattern, struct sp_regex *regex);

/* Appends C that defines `static const struct sp_regex NAME`, and its tables as NAME_*. */
void regex_emit(struct buffer *out, const char *name, const struct sp_regex *regex);

#endif
