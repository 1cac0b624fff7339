// SPDX-License-Identifier: GPL-2.0-or-later
/* Making any bytes printable, as a string literal of C or JSON would have them. */
#include "string_functions.h"

#define CODE_POINT_MAX 0x10ffff
#define FIRST_SURROGATE 0xd800
#define LAST_SURROGATE 0xdfff

/* The size of the multi-byte UTF-8 character at the start of `bytes`, or 0 if there is none. */
static sp_u32 decode(const sp_u8 *bytes, sp_u32 available, sp_u32 *code_point)
{
	static const sp_u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	sp_u32 size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > available)
		return 0;
	*code_point = bytes[0] & 0x7f >> size;
	for (sp_u32 i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code_point = *code_point << 6 | (bytes[i] & 0x3f);
	}
	if (*code_point >= FIRST_SURROGATE && *code_point <= LAST_SURROGATE)
		return 0;
	return *code_point >= least[size] && *code_point <= CODE_POINT_MAX ? size : 0;
}

/* Escapes the character at *at and moves past it. Returns the escape's length. */
static sp_u32 escape_next(char escape[static SP_ESCAPE_MAX], sp_string text, sp_u32 *at)
{
	const sp_u8 *bytes = (const sp_u8 *)text.bytes + *at;
	sp_u32 code_point, size = decode(bytes, text.length - *at, &code_point), length;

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
	bool is_whole;

	sp_put_byte(writer, '"');
	is_whole = put_escaped(writer, text, limit - 1 - closing.length);
	sp_put_string(writer, closing);
	return is_whole;
}

sp_string sp_text_strn(struct sp_context *c, sp_string text, sp_long limit, sp_long quoted)
{
	struct sp_writer writer = sp_start_string(c);

	if (limit <= 0 || limit > c->string_capacity)
		limit = c->string_capacity;
	if (!quoted) {
		put_escaped(&writer, text, limit);
	} else if (!put_quoted(&writer, text, limit, SP_TEXT("\""))) {
		writer.next = writer.start;
		put_quoted(&writer, text, limit, SP_TEXT("\"..."));
	}
	return sp_finish_string(&writer);
}

/* Like escape_next(). */
static sp_u32 escape_next_for_json(char escape[static SP_ESCAPE_MAX], sp_string text, sp_u32 *at)
{
	const sp_u8 *bytes = (const sp_u8 *)text.bytes + *at;
	sp_u32 code_point, size = decode(bytes, text.length - *at, &code_point);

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
	const sp_string cut = SP_TEXT("...\"");
	struct sp_writer writer = sp_start_string(c);

	sp_put_byte(&writer, '"');
	for (sp_u32 at = 0; at < text.length;) {
		char escape[SP_ESCAPE_MAX];
		sp_u32 length = escape_next_for_json(escape, text, &at);

		if (length + cut.length > (sp_size)(writer.end - writer.next)) {
			sp_put_string(&writer, cut);
			return sp_finish_string(&writer);
		}
		sp_put(&writer, escape, length);
	}
	sp_put_byte(&writer, '"');
	return sp_finish_string(&writer);
}
