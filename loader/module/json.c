// SPDX-License-Identifier: GPL-2.0-or-later
#include "loader/module/json.h"

#include <string.h>

#include "formats/utf8.h"

#define LONGEST_LINE (16 << 20) /* a longer line is split */

/* As json_quote() in a script, it reads a byte that is not part of UTF-8 as Latin-1. */
static void put_string(struct buffer *output, const char *text, size_t length)
{
	buffer_putc(output, '"');
	for (const char *end = text + length; text < end;) {
		const sp_u8 *bytes = (const sp_u8 *)text;
		sp_u32 code, size = sp_decode_utf8(bytes, end - text, &code);

		if (size)
			buffer_append(output, text, size);
		else if (*bytes == '"' || *bytes == '\\')
			buffer_printf(output, "\\%c", *bytes);
		else if (*bytes < ' ' || *bytes > '~')
			buffer_printf(output, "\\u%04x", *bytes);
		else
			buffer_putc(output, *text);
		text += size ?: 1;
	}
	buffer_putc(output, '"');
}

/* Leaves the member out if `text` is NULL. */
static void put_member(struct buffer *output, const char *name, const char *text)
{
	if (!text)
		return;
	buffer_printf(output, ",\"%s\":", name);
	put_string(output, text, strlen(text));
}

static void write_line(struct json_writer *writer, bool is_complete)
{
	const char *line = buffer_text(&writer->line);

	if (writer->line_is_json && is_complete && *line == '{') {
		buffer_printf(writer->output, "%s\n", line);
	} else {
		buffer_puts(writer->output, "{\"type\":\"text\",\"text\":");
		put_string(writer->output, line, writer->line.length);
		buffer_puts(writer->output, "}\n");
	}
	buffer_resize(&writer->line, 0);
	writer->line_is_json = false;
}

static void end_line(struct json_writer *writer)
{
	if (writer->line.length)
		write_line(writer, false);
}

void json_expect_line(struct json_writer *writer)
{
	end_line(writer);
	writer->line_is_json = true;
}

void json_write_text(struct json_writer *writer, const char *bytes, size_t size)
{
	const char *end = bytes + size;

	for (const char *newline; (newline = memchr(bytes, '\n', end - bytes));
	     bytes = newline + 1) {
		buffer_append(&writer->line, bytes, newline - bytes);
		write_line(writer, true);
	}
	buffer_append(&writer->line, bytes, end - bytes);
	if (writer->line.length > LONGEST_LINE)
		end_line(writer);
}

void json_write_message(struct json_writer *writer, const char *type, const char *message)
{
	end_line(writer);
	buffer_printf(writer->output, "{\"type\":\"%s\"", type);
	put_member(writer->output, "message", message);
	buffer_puts(writer->output, "}\n");
}

void json_write_stack(struct json_writer *writer, const char *truncation)
{
	end_line(writer);
	buffer_printf(writer->output, "{\"type\":\"stack\",\"frames\":[%s]",
		      buffer_text(&writer->frames));
	put_member(writer->output, "truncated", *truncation ? truncation : NULL);
	buffer_puts(writer->output, "}\n");
	buffer_resize(&writer->frames, 0);
}

void json_writer_close(struct json_writer *writer)
{
	end_line(writer);
	buffer_free(&writer->line);
	buffer_free(&writer->frames);
}

void json_append_frame(struct buffer *frames, const struct sp_named_frame *frame)
{
	/* An address is a string, since many readers keep only 53 bits of a number. */
	buffer_printf(frames, "%s{\"address\":\"0x%llx\"", frames->length ? "," : "",
		      frame->address);
	put_member(frames, "function", frame->function);
	put_member(frames, frame->kind == SP_KIND_SCRIPT ? "language" : "object", frame->object);
	if (frame->kind != SP_KIND_SCRIPT && !frame->is_inlined &&
	    (frame->function || frame->object))
		buffer_printf(frames, ",\"offset\":%llu", frame->offset);
	put_member(frames, "file", frame->file);
	if (frame->file)
		buffer_printf(frames, ",\"line\":%u", frame->line);
	buffer_printf(frames, "%s%s}", frame->is_inlined ? ",\"inlined\":true" : "",
		      frame->is_guessed ? ",\"inexact\":true" : "");
}
