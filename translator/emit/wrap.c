// SPDX-License-Identifier: GPL-2.0-or-later
/* Breaks long lines of C after a comma, among the outermost arguments that allow it. */
#include <limits.h>
#include <string.h>

#include "translator/emit/text.h"

#define WIDTH 100
#define TAB_WIDTH 8
#define NARROWEST 40 /* however deep the line is */

/* The length of the line's first part, with its comma; or 0 if it cannot be broken. */
static size_t find_break(const char *line, size_t length, size_t room)
{
	int depth = 0, best_depth = INT_MAX;
	bool in_string = false;
	size_t best = 0;

	for (size_t i = 0; i + 2 < length && (i < room || !best); i++) {
		if (in_string && line[i] == '\\')
			i++;
		else if (line[i] == '"')
			in_string = !in_string;
		else if (in_string)
			continue;
		else if (strchr("({", line[i]))
			depth++;
		else if (strchr(")}", line[i]))
			depth--;
		else if (line[i] == ',' && line[i + 1] == ' ' &&
			 (depth <= best_depth || best < room / 3)) {
			best = i + 1;
			best_depth = depth;
		}
	}
	return best;
}

static void put_wrapped(struct buffer *out, const char *line, size_t length)
{
	size_t tabs = strspn(line, "\t");
	const char *indentation = line;
	bool is_comment = line[tabs] == '/';

	buffer_append(out, indentation, tabs);
	line += tabs;
	length -= tabs;
	for (size_t used = tabs * TAB_WIDTH; !is_comment; used = (tabs + 1) * TAB_WIDTH) {
		size_t room = used + NARROWEST < WIDTH ? WIDTH - used : NARROWEST;
		size_t part = length > room ? find_break(line, length, room) : 0;

		if (!part)
			break;
		buffer_append(out, line, part);
		buffer_puts(out, "\n\t");
		buffer_append(out, indentation, tabs);
		line += part + 1;
		length -= part + 1;
	}
	buffer_append(out, line, length);
	buffer_putc(out, '\n');
}

void wrap_long_lines(struct text *text, size_t position)
{
	for (const char *line = cut_text(text, position); *line;) {
		size_t length = strcspn(line, "\n");

		put_wrapped(text->buffer, line, length);
		line += length + (line[length] != '\0');
	}
}
