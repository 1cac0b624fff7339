// SPDX-License-Identifier: GPL-2.0-or-later
/* Quotes text and numbers for generated C. */
#include "translator/c_literals.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "lib/util/arena.h"

void c_escape(struct buffer *quoted, const char *bytes)
{
	for (const char *at = bytes; *at; at++) {
		unsigned char byte = (unsigned char)*at;
		bool may_be_trigraph = byte == '?' && at > bytes && at[-1] == '?';

		if (byte == '\n' || byte == '\t')
			buffer_puts(quoted, byte == '\n' ? "\\n" : "\\t");
		else if (byte < ' ' || byte > '~')
			buffer_printf(quoted, "\\%03o", byte);
		else if (byte == '"' || byte == '\\' || may_be_trigraph)
			buffer_append(quoted, (char[]){ '\\', *at }, 2);
		else
			buffer_putc(quoted, (char)byte);
	}
}

const char *c_string(const char *bytes)
{
	AUTO_BUFFER struct buffer quoted = { 0 };

	c_escape(&quoted, bytes);
	return arena_printf("\"%s\"", buffer_text(&quoted));
}

const char *c_comment(const char *words)
{
	char *safe = arena_strdup(words);

	for (char *at = safe; *at; at++) {
		bool is_special =
			!strncmp(at, "*/", 2) || !strncmp(at, "/*", 2) || !strncmp(at, "??", 2);

		if (is_special || *at < ' ' || *at > '~')
			*at = '_';
	}
	return arena_printf("/* %s */", safe);
}

const char *c_number(int64_t number)
{
	if (number == INT64_MIN)
		return "SP_LONG_MIN";
	return arena_printf("%" PRId64 "%s", number,
			    number > INT32_MAX || number < -INT32_MAX ? "LL" : "");
}

const char *c_string_or_null(const char *text)
{
	return text ? c_string(text) : "0";
}
