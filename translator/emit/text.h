/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Indented lines of C. */
#ifndef SPILE_EMIT_TEXT_H
#define SPILE_EMIT_TEXT_H

#include <stdbool.h>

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

/* Removes `lines`, which lack the current indentation, if they are the last. */
bool take_back(struct text *text, const char *lines);
/* For a jump to the place that has just been reached. */
void drop_last_jump(struct text *text, const char *jump);

/* Takes back all that was written since `position`, for pasting `deeper` levels further in. */
const char *cut_text(struct text *text, size_t position);
void paste_text(struct text *text, const char *lines, int deeper);

/* Breaks the lines from `position` on between arguments; see wrap.c. */
void wrap_long_lines(struct text *text, size_t position);

#endif
