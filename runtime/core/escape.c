// SPDX-License-Identifier: GPL-2.0-or-later
/* Escapes arbitrary bytes, as in a C or JSON string literal. */
#include "writer.h"

#include "formats/utf8.h"

/* Escapes the character at *at and moves past it. Returns the escape's length. */
static sp_u32 escape_next(char escape[static SP_ESCAPE_MAX], sp_string text, sp_u32 *at)
{
	const sp_u8 *bytes = (const sp_u8 *)text.bytes + *at;
	sp_u32 code_point, size = sp_decode_utf8(bytes, text.length - *at, &code_point), length;

	*at += size ? size : 1;
	if (!size)
		return sp_escape_byte(escape, bytes[0], '"');
	length = code_point > 0xffff ? 10 : 6;
	escape[0] = '\\';
	escape[1] = code_point > 0xffff ? 'U' : 'u';
	for (sp_u32 i = length - 1; i >= 2; i--, code_point >>= 4)
		escape[i] = "0123456789ABCDEF"[code_point & 15];
	return length;
}

/* Writes whole escapes within `room` bytes. False if they did not all fit. */
static bool put_escaped(struct sp_writer *writer, sp_string text, sp_long room)
{
	for (sp_u32 at = 0; at < text.length;) {
		char escape[SP_ESCAPE_MAX];
		sp_u32 length = escape_next(escape, text, &at);

		room -= length;
		if (room < 0)
			return false;
		sp_put(writer, escape, length);
	}
	return true;
}

static bool put_quoted(struct sp_writer *writer, sp_string text, sp_long limit, sp_string closing)
{
	bool fits;

	sp_put_byte(writer, '"');
	fits = put_escaped(writer, text, limit - 1 - closing.length);
	sp_put_string(writer, closing);
	return fits;
}

sp_string sp_text_strn(struct sp_context *c, sp_string text, sp_long limit, sp_long quoted)
{
	struct sp_writer writer = sp_start_string(c);
	bool is_own_limit = limit > 0 && limit <= c->string_capacity, fits;

	if (!is_own_limit)
		limit = c->string_capacity;
	fits = quoted ? put_quoted(&writer, text, limit, SP_TEXT("\""))
		      : put_escaped(&writer, text, limit);
	if (quoted && !fits) {
		writer.next = writer.start;
		put_quoted(&writer, text, limit, SP_TEXT("\"..."));
	}
	writer.truncated |= !fits && !is_own_limit;
	return sp_finish_string(&writer);
}

/* Like escape_next(). */
static sp_u32 escape_next_for_json(char escape[static SP_ESCAPE_MAX], sp_string text, sp_u32 *at)
{
	const sp_u8 *bytes = (const sp_u8 *)text.bytes + *at;
	sp_u32 code_point, size = sp_decode_utf8(bytes, text.length - *at, &code_point);

	if (!size && bytes[0] >= ' ' && bytes[0] <= '~' && bytes[0] != '"' && bytes[0] != '\\')
		size = 1;
	*at += size ? size : 1;
	if (size) {
		memcpy(escape, bytes, size);
		return size;
	}
	memcpy(escape, (const char[]){ '\\', 'u', '0', '0' }, 4);
	escape[4] = "0123456789abcdef"[bytes[0] >> 4];
	escape[5] = "0123456789abcdef"[bytes[0] & 15];
	return 6;
}

sp_string sp_json_string(struct sp_context *c, sp_string text)
{
	const sp_string ellipsis = SP_TEXT("...\"");
	struct sp_writer writer = sp_start_string(c);

	sp_put_byte(&writer, '"');
	for (sp_u32 at = 0; at < text.length;) {
		char escape[SP_ESCAPE_MAX];
		sp_u32 length = escape_next_for_json(escape, text, &at);

		if (length + ellipsis.length > (sp_size)(writer.end - writer.next)) {
			sp_put_string(&writer, ellipsis);
			writer.truncated = true;
			return sp_finish_string(&writer);
		}
		sp_put(&writer, escape, length);
	}
	sp_put_byte(&writer, '"');
	return sp_finish_string(&writer);
}
