// SPDX-License-Identifier: GPL-2.0-or-later
/* From a span to its line and column, and to the quoted line with carets under it. */
#include <string.h>
#include <wchar.h>

#include "translator/diagnostic.h"

/* A generated script may be one huge line, so only this much is shown on each side. */
#define CONTEXT_BYTES 100

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static void index_lines(struct source *source)
{
	vector_push(&source->line_starts, 0);
	for (size_t offset = 0; offset < source->length; offset++) {
		if (source->text[offset] == '\n')
			vector_push(&source->line_starts, offset + 1);
		source->has_multibyte |= continues_character(source->text[offset]);
	}
}

static size_t line_index(struct span span)
{
	if (!span.source->line_starts.count)
		index_lines((struct source *)span.source);

	size_t low = 0;
	size_t high = span.source->line_starts.count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (span.source->line_starts.items[middle] <= span.offset)
			low = middle;
		else
			high = middle;
	}
	return low;
}

struct position span_position(struct span span)
{
	if (!span.source)
		return (struct position){ 0, 0 };

	size_t line = line_index(span);
	size_t offset = span.source->line_starts.items[line];
	struct position position = { line + 1, span.offset - offset + 1 };

	for (; span.source->has_multibyte && offset < span.offset; offset++)
		position.column -= continues_character(span.source->text[offset]);
	return position;
}

/* Copies one character, and returns how many bytes it took and how many cells it fills. */
static size_t show_character(const char *at, const char *end, struct buffer *line, int *width)
{
	wchar_t character;
	size_t size = mbrtowc(&character, at, end - at, &(mbstate_t){ 0 });

	*width = size && size <= (size_t)(end - at) ? wcwidth(character) : -1;
	if (*width >= 0) {
		buffer_append(line, at, size);
		return size;
	}
	/* Control codes must not reach the terminal. */
	buffer_putc(line, *at == '\t' ? '\t' : '?');
	*width = 1;
	return 1;
}

void span_show(struct span span, const char *indent, struct buffer *text)
{
	size_t line = line_index(span);
	const char *start = span.source->text + span.source->line_starts.items[line];
	const char *mark = span.source->text + span.offset;
	const char *source_end = span.source->text + span.source->length;
	const char *end = memchr(mark, '\n', source_end - mark) ?: source_end;
	const char *ellipsis = "";
	AUTO_BUFFER struct buffer carets = { 0 };

	if (end > mark && end[-1] == '\r')
		end--;
	if (mark - start > CONTEXT_BYTES) {
		for (start = mark - CONTEXT_BYTES; start < mark && continues_character(*start);)
			start++;
		ellipsis = "...";
	}
	buffer_printf(text, "%s%s", indent, ellipsis);
	buffer_printf(&carets, "%s%*s", indent, (int)strlen(ellipsis), "");

	const char *at = start;

	for (int width; at < end && at < mark + CONTEXT_BYTES;) {
		size_t size = show_character(at, end, text, &width);

		for (int cell = 0; cell < width; cell++) {
			if (at < mark)
				buffer_putc(&carets, *at == '\t' ? '\t' : ' ');
			else if (at > mark && at < mark + span.length)
				buffer_putc(&carets, '~');
			else if (at == mark)
				buffer_putc(&carets, cell ? '~' : '^');
		}
		at += size;
	}
	buffer_printf(text, "%s\n%s%s\n", at < end ? "..." : "", buffer_text(&carets),
		      strchr(buffer_text(&carets), '^') ? "" : "^");
}
