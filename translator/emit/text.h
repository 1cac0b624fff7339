/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Indented lines of C. */
#ifndef SPILE_EMIT_TEXT_H
#define SPILE_EMIT_TEXT_H

#include "lib/util/buffer.h"

struct text {
	struct buffer *buffer;
	int depth;
};

void put_line(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void put_blank(struct text *text);
/* A statement must follow. */
void put_label(struct text *text, const char *name);

/* Writes the line with a brace after it, and indents what follows until put_close(). */
void put_open(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void put_else(struct text *text);
void put_close(struct text *text, const char *suffix);

static inline size_t text_position(const struct text *text)
{
	return text->buffer->length;
}

/* Takes back all that was written since `position`, for pasting `deeper` levels further in. */
const char *cut_text(struct text *text, size_t position);
void paste_text(struct text *text, const char *lines, int deeper);

#endif
