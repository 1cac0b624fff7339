// SPDX-License-Identifier: GPL-2.0-or-later
/* The buffer behind everything that builds text. */
#include "writer.h"

#include "base/bytes.h"
#include "context.h"

struct sp_writer sp_start_string(struct sp_context *c)
{
	char *buffer = sp_scratch(c, c->string_capacity);

	return (struct sp_writer){ c,	   buffer,
				   buffer, buffer ? buffer + c->string_capacity : NULL,
				   false,  false };
}

sp_string sp_finish_string(struct sp_writer *writer)
{
	sp_size length = writer->next - writer->start;

	if (!writer->start)
		return SP_EMPTY;
	if (writer->truncated)
		sp_count_truncated_string();
	writer->c->scratch = writer->start + sp_round_up(length, SP_WORD);
	return SP_BYTES(writer->start, length);
}

void sp_finish_print(struct sp_writer *writer)
{
	if (writer->next != writer->start)
		sp_write(writer->c, writer->start, writer->next - writer->start);
	writer->next = writer->start;
}

static SP_NOINLINE void put_too_much(struct sp_writer *writer, const char *bytes, sp_size size)
{
	if (writer->prints) {
		sp_finish_print(writer);
		sp_write(writer->c, bytes, size);
		return;
	}
	writer->truncated = true;
	sp_move_bytes(writer->next, bytes, writer->end - writer->next);
	writer->next = writer->end;
}

void sp_put(struct sp_writer *writer, const char *bytes, sp_size size)
{
	char *next = writer->next;

	if (sp_unlikely(size > (sp_size)(writer->end - next))) {
		put_too_much(writer, bytes, size);
	} else if (size) {
		writer->next += size;
		memcpy(next, bytes, size);
	}
}

void sp_put_string(struct sp_writer *writer, sp_string string)
{
	char *mark = writer->c->scratch;
	sp_string text = sp_text(writer->c, string);

	sp_put(writer, text.bytes, text.length);
	writer->c->scratch = mark;
}

void sp_put_repeated(struct sp_writer *writer, char byte, sp_long count)
{
	for (; count > 0; count--) {
		if (writer->next == writer->end) {
			if (!writer->prints) {
				writer->truncated = true;
				return;
			}
			sp_finish_print(writer);
		}
		*writer->next++ = byte;
	}
}

sp_u32 sp_escape_byte(char escape[static SP_ESCAPE_MAX], sp_u8 byte, char quote)
{
	escape[0] = '\\';
	if (byte >= '\a' && byte <= '\r') {
		escape[1] = "abtnvfr"[byte - '\a'];
		return 2;
	}
	if (byte == '\\' || byte == (sp_u8)quote) {
		escape[1] = (char)byte;
		return 2;
	}
	if (byte >= ' ' && byte <= '~') {
		escape[0] = (char)byte;
		return 1;
	}
	for (int digit = 0; digit < 3; digit++)
		escape[3 - digit] = (char)('0' + (byte >> 3 * digit & 7));
	return 4;
}
