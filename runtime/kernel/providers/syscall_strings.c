// SPDX-License-Identifier: GPL-2.0-or-later
/* The strings, buffers and string vectors that system calls take, as text. */
#include "syscall_text.h"

#define CHUNK_SIZE 64	/* divides the page size, so no read runs past a string's last page */
#define BUFFER_WIDTH 50 /* in characters with the quotes and dots, or in bytes of binary data */

/* Copies a C string, or `limit` bytes of it. False if it runs into memory that cannot be read. */
static bool copy_string(struct sp_writer *writer, u64 address, u64 limit)
{
	char chunk[CHUNK_SIZE];
	size_t size, length;

	do {
		size = min_t(u64, CHUNK_SIZE - address % CHUNK_SIZE, limit);
		if (size && !sp_read_user(writer->c, chunk, address, size))
			return false;
		length = strnlen(chunk, size);
		sp_put(writer, chunk, length);
		address += size;
		limit -= size;
	} while (limit && length == size && !writer->truncated);
	return true;
}

/* The C string at `address` as it is, or as much of it as can be read. */
sp_string sp_syscall_unquoted(struct sp_context *c, sp_long address)
{
	struct sp_writer writer = sp_start_string(c);

	copy_string(&writer, address, U64_MAX);
	return sp_finish_string(&writer);
}

bool sp_put_user_string(struct sp_writer *writer, u64 address, u64 limit)
{
	struct sp_context *c = writer->c;
	char *mark = c->scratch;
	struct sp_writer copy = sp_start_string(c);
	bool is_read = address && copy_string(&copy, address, limit);
	sp_string text = sp_finish_string(&copy);

	if (is_read)
		sp_put_string(writer, sp_text_strn(c, text, 0, true));
	c->scratch = mark;
	return is_read;
}

static u32 escape_byte(char escape[static SP_ESCAPE_MAX], u8 byte, bool is_binary)
{
	u32 length = sp_escape_byte(escape, byte, '"');

	if (!byte && !is_binary)
		return strlen("\\0");
	if (byte >= ' ' ? length <= strlen("\\n") : length == strlen("\\n") && !is_binary)
		return length;
	escape[1] = 'x';
	hex_byte_pack(escape + 2, byte);
	return strlen("\\xHH");
}

bool sp_put_user_buffer(struct sp_writer *writer, u64 address, u64 size, bool is_binary)
{
	u32 count = min_t(u64, size, BUFFER_WIDTH), room = BUFFER_WIDTH - strlen("\"\""), width = 0;
	char escape[SP_ESCAPE_MAX];
	u8 bytes[BUFFER_WIDTH];
	u32 done;

	if (!address || !sp_read_user(writer->c, bytes, address, count))
		return false;
	for (done = 0; done < count; done++)
		width += escape_byte(escape, bytes[done], is_binary);
	if (is_binary)
		room = width;
	else if (width > room)
		room -= strlen("...");
	sp_put_byte(writer, '"');
	for (done = 0; done < count; done++) {
		u32 length = escape_byte(escape, bytes[done], is_binary);

		if (length > room)
			break;
		sp_put(writer, escape, length);
		room -= length;
	}
	sp_put_text(writer, done == size ? "\"" : "\"...");
	return true;
}

bool sp_put_user_strings(struct sp_writer *writer, u64 vector, u8 word_size)
{
	sp_put_byte(writer, '[');
	for (u64 at = vector; at && !writer->truncated; at += word_size) {
		u64 string = 0;
		bool is_read = sp_read_user(writer->c, &string, at, word_size);

		if (is_read && !string)
			break;
		sp_put_text(writer, at == vector ? "" : ", ");
		if (!is_read || !sp_put_user_string(writer, string, U64_MAX))
			sp_put_number(writer, "%p", is_read ? string : at);
		if (!is_read)
			break;
	}
	sp_put_byte(writer, ']');
	return true;
}
