/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Located errors and warnings. A diagnostic is built, given hints and notes, and then reported;
 * one that is never reported, because its code was dropped, has no effect.
 */
#ifndef SPILE_DIAGNOSTIC_H
#define SPILE_DIAGNOSTIC_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"
#include "lib/util/vector.h"

struct source {
	const char *name; /* as shown: the path, or "<input>" */
	const char *text;
	size_t length;
	bool is_library;  /* from the tapset or an -I folder */
	bool is_included; /* from an -I folder */
	bool is_trusted;  /* may hold embedded C and @runtime bindings */
	/* These two are filled when a position is first asked for. */
	VECTOR(uint32_t) line_starts;
	bool has_multibyte;
};

struct span {
	const struct source *source; /* NULL for something that has no place */
	uint32_t offset, length;
	const struct span *origin; /* the macro call or alias use that led here, or NULL */
};

struct position {
	unsigned int line, column;
};

enum severity {
	PARSE_ERROR,
	SEMANTIC_ERROR,
	WARNING,
};

struct diagnostic;

/* `tag` is a stable name for the kind of problem, such as "unknown-function"; tests expect it. */
struct diagnostic *diagnostic_new(enum severity severity, const char *tag, struct span span,
				  const char *format, ...) PRINTF_LIKE(4, 5);
/* A semantic error with the message and remedy of `error`, which is freed. */
struct diagnostic *diagnostic_from_error(const char *tag, struct span span, struct error *error);
/* These two return `diagnostic`. A note shows a second place. */
struct diagnostic *diagnostic_hint(struct diagnostic *diagnostic, const char *format, ...)
	PRINTF_LIKE(2, 3);
struct diagnostic *diagnostic_note(struct diagnostic *diagnostic, struct span span,
				   const char *format, ...) PRINTF_LIKE(3, 4);
/* Prints it, unless the same was printed before or -w hides it. */
void diagnostic_report(const struct diagnostic *diagnostic);
/* How many errors were reported; under -W, warnings count too. */
unsigned int diagnostic_error_count(void);
unsigned int diagnostic_warning_count(void); /* of those that were not hidden */

void diagnostic_configure(bool hide_warnings, bool warnings_are_errors);

/* Lines and columns count from 1, and a column is a character, not a byte. */
struct position span_position(struct span span);
/* Appends the line that `span` starts in and a line of carets beneath it, each after `indent`. */
void span_show(struct span span, const char *indent, struct buffer *text);

/* The candidate that `name` is most likely a misspelling of, or NULL. */
const char *nearest_name(const char *name, const string_list *candidates);

#endif
