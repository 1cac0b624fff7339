/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Building text piece by piece, either as a temporary string or as the script's output:
 *
 *	struct sp_writer writer = sp_start_string(c);
 *
 *	sp_put_string(&writer, name);
 *	return sp_finish_string(&writer);
 */
#ifndef SPILE_CORE_WRITER_H
#define SPILE_CORE_WRITER_H

#include <spile/strings.h>

#include "base/platform.h"

/* At most `room` bytes of `text`. */
static inline sp_string sp_truncate(sp_string text, sp_u32 room)
{
	if (sp_unlikely(text.length > room)) {
		sp_count_truncated_string();
		text.length = room;
	}
	return text;
}

/* A C string that outlives the handler, as a script's string. */
static inline sp_string sp_borrow_string(const struct sp_context *c, const char *text)
{
	return sp_truncate(SP_BYTES(text, strlen(text)), c->string_capacity);
}

struct sp_writer {
	struct sp_context *c;
	char *start, *next, *end;
	bool prints;	/* a full buffer is written out; otherwise the rest is dropped */
	bool truncated; /* some text was dropped, which sp_finish_string() counts */
};

/* Reserves scratch for the longest string. Finishing frees all scratch past the text's end. */
struct sp_writer sp_start_string(struct sp_context *c);
sp_string sp_finish_string(struct sp_writer *writer);

static inline struct sp_writer sp_start_print(struct sp_context *c,
					      char buffer[static SP_PRINT_BUFFER_SIZE])
{
	return (struct sp_writer){ c, buffer, buffer, buffer + SP_PRINT_BUFFER_SIZE, true, false };
}

void sp_finish_print(struct sp_writer *writer);

void sp_put(struct sp_writer *writer, const char *bytes, sp_size size);
void sp_put_string(struct sp_writer *writer, sp_string string);
void sp_put_repeated(struct sp_writer *writer, char byte, sp_long count);

static inline void sp_put_byte(struct sp_writer *writer, char byte)
{
	if (sp_likely(writer->next < writer->end))
		*writer->next++ = byte;
	else
		sp_put_repeated(writer, byte, 1);
}

/* As the script's printf() does. */
void sp_put_format(struct sp_writer *writer, const char *format, const union sp_value *arguments);

#define SP_ESCAPE_MAX 10

/* How C would write `byte` between two `quote` characters. Returns the length. */
sp_u32 sp_escape_byte(char escape[static SP_ESCAPE_MAX], sp_u8 byte, char quote);

#endif
