// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes lines of C. */
#include "translator/emit/text.h"

#include <string.h>

#include "lib/util/arena.h"
#include "lib/util/cleanup.h"

/* Beyond this, indentation would only make the file grow with the square of the nesting. */
#define DEEPEST_INDENT 32

static void put_tabs(struct text *text, int count)
{
	for (int i = 0; i < count && i < DEEPEST_INDENT; i++)
		buffer_putc(text->buffer, '\t');
}

static void put_words(struct text *text, const char *ending, const char *format, va_list arguments)
	PRINTF_LIKE(3, 0);

static void put_words(struct text *text, const char *ending, const char *format, va_list arguments)
{
	size_t start;

	put_tabs(text, text->depth);
	start = text_position(text);
	buffer_vprintf(text->buffer, format, arguments);
	buffer_puts(text->buffer, ending + (*ending == ' ' && text_position(text) == start));
}

void put_line(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	put_words(text, "\n", format, arguments);
	va_end(arguments);
}

void put_blank(struct text *text)
{
	buffer_putc(text->buffer, '\n');
}

bool take_back(struct text *text, const char *lines)
{
	size_t end = text_position(text);
	AUTO_BUFFER struct buffer indented = { 0 };

	buffer_putc(&indented, '\n');
	paste_text(&(struct text){ &indented, 0 }, lines, text->depth);
	if (end < indented.length ||
	    strcmp(buffer_text(text->buffer) + end - indented.length, indented.bytes) != 0)
		return false;
	buffer_resize(text->buffer, end - indented.length + 1);
	return true;
}

void drop_last_jump(struct text *text, const char *jump)
{
	if (!take_back(text, arena_printf("%s\n", jump)))
		take_back(text, arena_printf("if (sp_stopped(c))\n\t%s\n", jump));
}

void put_label(struct text *text, const char *name)
{
	put_tabs(text, text->depth - 1);
	buffer_printf(text->buffer, "%s:\n", name);
}

void put_open(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	put_words(text, " {\n", format, arguments);
	va_end(arguments);
	text->depth++;
}

void put_else(struct text *text)
{
	put_close(text, " else {");
	text->depth++;
}

void put_close(struct text *text, const char *suffix)
{
	text->depth--;
	put_line(text, "}%s", suffix);
}

const char *cut_text(struct text *text, size_t position)
{
	const char *lines = arena_strdup(buffer_text(text->buffer) + position);

	if (*lines)
		buffer_resize(text->buffer, position);
	return lines;
}

void paste_text(struct text *text, const char *lines, int deeper)
{
	while (*lines) {
		size_t length = strcspn(lines, "\n") + 1;

		if (length > 1 && strspn(lines, "\t") < DEEPEST_INDENT)
			put_tabs(text, deeper);
		buffer_append(text->buffer, lines, length);
		lines += length;
	}
}
