/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small operations on NUL-terminated text. */
#ifndef SPILE_UTIL_TEXT_H
#define SPILE_UTIL_TEXT_H

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "lib/util/buffer.h"

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

/* The start of the following line, or the final NUL. */
static inline const char *next_line(const char *line)
{
	const char *end = strchrnul(line, '\n');

	return *end ? end + 1 : end;
}

static inline size_t identifier_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

/* Appends another program's words, at most `most` lines of them, for the end of a message. */
static inline void quote_lines(struct buffer *quotation, const char *line, size_t most)
{
	for (; *line && most > 0; line = next_line(line), most--) {
		int length = (int)strcspn(line, "\r\n");

		if (length > 0)
			buffer_printf(quotation, "\n  | %.*s", length, line);
	}
}

/* Appends `key` and `value` as one entry of a list in which each entry ends with a NUL. */
static inline void put_entry(struct buffer *list, const char *key, const char *value)
{
	buffer_puts(list, key);
	buffer_append(list, value, strlen(value) + 1);
}

#endif
